"""A GPU for machines that have none. It computes on the CPU, and refuses what a real one would.

It catches tensors of two devices in one operation, NumPy on a GPU's tensor, and float64, which Apple's GPU lacks.
It knows nothing of real kernels, their rounding or their memory.
"""

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

GPU, CPU = torch.device("mps"), torch.device("cpu")
PACKING = {"_pack_padded_sequence", "_pad_packed_sequence"}
MAY_MIX = {*PACKING, "copy_", "lstm", "_has_compatible_shallow_copy_type", "_fused_adamw_", "__set__"}
"""These take a tensor of the CPU beside the GPU's, such as a batch's lengths."""


def on_gpu(tensor):
    """The mark is on the storage, so views have it too."""
    return hasattr(tensor.untyped_storage(), "on_gpu")


def marked(result):
    for tensor in tensors_in(result):
        if tensor.dtype == torch.float64:
            raise TypeError("Apple's GPU has no float64.")
        tensor.untyped_storage().on_gpu = True
    return result


def tensors_in(values):
    return [value for value in tree_leaves(values) if isinstance(value, Tensor)]


def is_gpu(value):
    return isinstance(value, str | torch.device) and str(value).startswith("mps")


class SimulatedGPU(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        name = function.__self__.__name__ if function.__name__ == "__get__" else function.__name__
        tensors = tensors_in([args, kwargs])
        used = any(map(on_gpu, tensors))
        if name in ("to", "cpu"):
            return self.move(*args, **kwargs) if name == "to" else self.move(args[0], CPU)
        if tensors and kwargs.get("device") is not None and not is_gpu(kwargs["device"]):
            return function(*args, **kwargs)
        if is_gpu(kwargs.get("device")):
            return marked(function(*args, **kwargs | {"device": CPU}).clone())
        if not used:
            return function(*args, **kwargs)
        if name in ("device", "is_cpu"):
            return GPU if name == "device" else False
        if name in ("numpy", "__array__"):
            raise TypeError("A GPU's tensor must be copied to the CPU before NumPy can read it.")
        if name in ("__getitem__", "__setitem__") and on_gpu(args[0]):  # Its indices may be on the CPU
            tensors = tensors_in([args[0], args[2:]])
        if name not in MAY_MIX and any(tensor.ndim and not on_gpu(tensor) for tensor in tensors):
            raise RuntimeError(f"{name} was given tensors of two devices.")
        result = function(*args, **kwargs)
        if name not in ("copy_", "__set__"):
            marked(result[0] if name in PACKING else result)
        return result

    def move(self, tensor, *args, copy=False, **kwargs):
        if args and isinstance(args[0], Tensor):
            args = GPU if on_gpu(args[0]) else CPU, args[0].dtype
        device, dtype, *_ = torch._C._nn._parse_to(*args, **kwargs)
        if device is not None and device.type == "meta":
            return tensor.to(device, dtype)
        to_gpu = on_gpu(tensor) if device is None else is_gpu(device)
        moved = tensor.to(dtype or tensor.dtype, copy=copy or to_gpu != on_gpu(tensor))
        return marked(moved) if to_gpu else moved
