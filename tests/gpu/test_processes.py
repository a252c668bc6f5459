import json
import os
import socket
import subprocess
import sys
from itertools import zip_longest
from pathlib import Path

import pytest
import torch


def test_two_processes_learn_what_one_would_from_both_their_batches(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = ["torch.distributed.run", "--nproc-per-node", "2", "--master-addr", "127.0.0.1", f"--master-port={port}"]
    device = {"PELLUCID_DEVICE": "auto" if torch.cuda.device_count() > 1 else "cpu"}
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    subprocess.run(
        [sys.executable, "-m", *launcher, Path(__file__).with_name("two_processes.py"), tmp_path],
        env=os.environ | device | dict.fromkeys(["GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"], loopback),
        check=True,
    )
    first, second = (json.loads((tmp_path / f"{rank}.json").read_text()) for rank in range(2))
    assert sorted(first["seen"] + second["seen"]) == [[-16], [-2], [1], [4], [8]]

    weight, losses = torch.ones(1, requires_grad=True), []
    optimizer = torch.optim.AdamW([weight], lr=0.5, weight_decay=0.1)
    for batches in zip_longest(first["seen"], second["seen"]):  # The last step has only one
        loss = torch.cat([(weight - sum(batch)).square() for batch in batches if batch]).mean()
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
    assert first["weights"] == second["weights"] == {"used": pytest.approx(weight.item()), "unused": 1}
    assert first["losses"] == second["losses"] == pytest.approx(losses)
