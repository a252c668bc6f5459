import pytest
import torch

from pellucid.errors import SetupError
from pellucid.models import devices
from pellucid.models.devices import DEVICE, default_device


@pytest.fixture(autouse=True)
def nothing_chosen(monkeypatch):
    for name in (DEVICE, "CUDA_VISIBLE_DEVICES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    yield
    devices._tried.cache_clear()
    devices._pass_over.cache_clear()


def test_a_card_that_is_too_old_for_this_torch_is_passed_over_with_one_warning(monkeypatch, caplog):
    def fail(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore advice")

    devices._tried.cache_clear()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "ones", fail)
    assert [default_device().type, default_device().type] == ["cpu", "cpu"]
    assert caplog.text.count("cannot use the GPU (CUDA error: no kernel image") == 1


@pytest.mark.parametrize("asked", ["auto", "cpu"])
def test_a_driver_that_torch_cannot_use_is_named_unless_the_cpu_was_asked_for(monkeypatch, tmp_path, caplog, asked):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(devices, "NVIDIA_DRIVER", tmp_path)
    monkeypatch.setenv(DEVICE, asked)
    assert default_device().type == "cpu"
    assert ("the NVIDIA driver" in caplog.text) == (asked == "auto")


def test_an_unknown_device_is_refused(monkeypatch):
    monkeypatch.setenv(DEVICE, "tpu")
    with pytest.raises(SetupError, match="auto or cpu"):
        default_device()
