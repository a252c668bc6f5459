"""The fastest peer: the default encoder as ONNX Runtime runs it, which gives sentence vectors and no evidence."""

import os
from collections.abc import Callable, Sequence

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from transformers import AutoTokenizer

from pellucid.models.backbones import SMALL_ENCODER

EXPORT, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = {"float32": "onnx/model.onnx", "int8": "onnx/model_quantized.onnx"}
BATCH = 32


def onnx_cosines(kind: str) -> Callable[[Sequence[tuple[str, str]]], np.ndarray]:
    """Each distinct sentence is encoded once, in batches that are sorted by their tokens and so hardly padded."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ["OMP_NUM_THREADS"])
    session = onnxruntime.InferenceSession(hf_hub_download(EXPORT, FILES[kind], revision=REVISION), options)
    tokenizer = AutoTokenizer.from_pretrained(SMALL_ENCODER)

    def cosines(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        texts, vectors = list({text for pair in pairs for text in pair}), {}
        rows = sorted(zip(texts, tokenizer(texts)["input_ids"], strict=True), key=lambda row: len(row[1]))
        for start in range(0, len(rows), BATCH):
            names, batch = zip(*rows[start : start + BATCH], strict=True)
            ids = np.array([row + [0] * (len(batch[-1]) - len(row)) for row in batch])
            inputs = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": np.zeros_like(ids)}
            sums = (session.run(None, inputs)[0] * (ids > 0)[..., None]).sum(1)
            vectors |= zip(names, sums / np.linalg.norm(sums, axis=1, keepdims=True), strict=True)
        return np.array([vectors[a] @ vectors[b] for a, b in pairs])

    return cosines
