import shutil
import subprocess
import sys

import pytest

from pellucid.files import hash_folder


@pytest.mark.parametrize(("verb", "steps"), [("classify", 3), ("compare", 1), ("steer", 1), ("answer", 2)])
def test_the_same_command_resumes_and_saves_the_same_model(
    pellucid, trainings, models, stop_after, tmp_path, verb, steps
):
    command = [*trainings[verb], "--out", tmp_path / "model"]
    with stop_after(steps):
        pellucid(*command, status=130)
    assert [path.name for path in tmp_path.iterdir()] == [".model.checkpoints"]
    assert "resuming after step" in pellucid(*command).err
    assert hash_folder(tmp_path / "model") == hash_folder(models / verb)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_another_command_does_not_resume(pellucid, trainings, stop_after, tmp_path):
    command = [*trainings["compare"], "--out", tmp_path / "model"]
    with stop_after(1):
        pellucid(*command, status=130)
    assert "resuming" not in pellucid(*command, "--learning-rate", 0.001).err


def test_a_full_disk_is_named_and_the_earlier_model_stays_whole(trainings, models, tmp_path):
    """On a real file system, with room for one model and not for two."""
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], capture_output=True).returncode:
        pytest.skip("needs user namespaces, to mount a small disk")
    room = sum(path.stat().st_size for path in (models / "compare").rglob("*")) * 3 // 2
    script = f"""
        mkdir disk && mount -t tmpfs -o size={room} tmpfs disk && cp -r "$0" disk/model || exit 77
        PELLUCID_CHECKPOINT_SECONDS=0 "$@" --seed 1 --out disk/model
        status=$? && cp -r disk after && exit $status
    """
    command = [sys.executable, "-m", "pellucid", *map(str, trainings["compare"])]
    done = subprocess.run(
        [*private, "sh", "-c", script, models / "compare", *command], cwd=tmp_path, capture_output=True, text=True
    )
    if done.returncode == 77:
        pytest.skip("cannot mount a small disk")
    assert done.returncode == 2, done.stderr
    assert "Training goes on without a new checkpoint" in done.stderr
    assert f"Error: Cannot write {tmp_path}/disk/model: No space left on device" in done.stderr.splitlines()[-1]
    assert hash_folder(tmp_path / "after") == {f"model/{k}": v for k, v in hash_folder(models / "compare").items()}
