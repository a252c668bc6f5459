"""What the Snakefile does before and after its jobs."""

import atexit
import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snakemake.cli import parse_args
from snakemake.logging import logger
from snakemake.settings.enums import RerunTrigger

from pellucid.errors import PellucidError, SetupError
from pellucid.files import PARTIAL
from pellucid.pipeline import forecast, forking, gpus, machine
from pellucid.pipeline.params import load_params
from pellucid.pipeline.plan import PAPERS, PARAMS, Plan
from pellucid.pipeline.provenance import keep_provenance_beside_results, require_provenance
from pellucid.pipeline.rules import complete_rules
from pellucid.pipeline.schema import ProjectParams
from pellucid.pipeline.versioning import commit_stages, hold_results

LOCK = Path(".snakemake/pellucid.lock")
STAGES = {
    "corpora": ["corpora"],
    **{paper: ["corpora", paper] for paper in PAPERS},
    "report": ["corpora", *PAPERS, "report"],
}
"""The stages of dvc.yaml that each of Snakemake's targets completes."""


@contextmanager
def without_traceback() -> Iterator[None]:
    try:
        yield
    except PellucidError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(2) from None


def prepare(workflow: Any, schema: type[ProjectParams]) -> Plan:
    """Check the params and the existing results, before any job and in a dry run too."""
    with without_traceback():
        plan = Plan(schema, workflow.config, on_cluster=_on_cluster(workflow))
        keep_provenance_beside_results()
        # Only the main process checks. A cluster node would see outputs whose provenance is not written yet.
        if workflow.is_main_process:
            require_provenance(Path(plan.results))
    if not _on_cluster(workflow):
        _limit_to_this_machine(workflow, plan)
    if os.environ.get("DVC_STAGE", "").startswith("report"):  # DVC's last stage, which runs even with nothing to do
        hold_results()
    if workflow.output_settings.dryrun:  # It calls no hook, and this comes last, where it will be seen
        atexit.register(lambda: print(_forecast(workflow, plan), file=sys.stderr))
    complete_rules(workflow, plan)
    return plan


def _forecast(workflow: Any, plan: Plan) -> str:
    """Of the jobs that have work to do. It is empty if there are none, or if the graph could not be made."""
    planned = workflow.dag.needrun_jobs(exclude_finished=False) if workflow.dag else []
    names = {
        job: record.removeprefix(f"{plan.results}/").removesuffix(".json").replace("/jobs/", "/", 1)
        for job in planned
        if (record := job.output.get("record"))
    }
    jobs = [
        forecast.Job(
            name,
            job.threads,
            job.resources.get("gpu", 0),
            [names[other] for other in workflow.dag.job_dependencies(job) if other in names],
        )
        for job, name in names.items()
    ]
    cores = min(workflow.resource_settings.cores or machine.cores(), machine.cores())
    return forecast.describe(jobs, plan.preset, cores, len(gpus.visible_gpus())) if jobs else ""


def _on_cluster(workflow: Any) -> bool:
    """Whether this process submits jobs, or is one that was submitted."""
    if workflow.remote_exec or workflow.resource_settings.nodes is None:
        return bool(workflow.remote_exec)
    # A local run can have --jobs too, and Snakemake tells a Snakefile nothing of its executor.
    return "snakemake" not in sys.argv[0] or parse_args(sys.argv[1:])[1].executor not in (None, "local")


def _limit_to_this_machine(workflow: Any, plan: Plan) -> None:
    """Snakemake believes `--cores 8` on any machine, and counts no memory or GPUs unless `--resources` gives them."""
    asked, cards = workflow.resource_settings, gpus.visible_gpus()
    if asked.cores:
        workflow.register_resource(
            "_cores", min(asked.cores, machine.cores(), (asked.nodes or asked.cores) * plan.threads)
        )
        workflow.register_resource("_nodes", None)  # With it, the scheduler would not count cores
    for name, amount in {"mem_mb": int(1024 * machine.memory_gb()), "gpu": len(cards)}.items():
        if amount and name not in workflow.global_resources:
            workflow.register_resource(name, amount)
    os.environ[gpus.SHARED_OUT] = " ".join(cards)


def start(workflow: Any, plan: Plan) -> None:
    with without_traceback():
        _lock()
        if workflow.touch:
            raise SetupError("--touch would record the old results under the present params. Run without it.")
        if plan.preset == "paper" and not _on_cluster(workflow):
            _require_gpu(workflow)
    for folder in (plan.results, plan.reports, plan.downloads):
        for leftover in list(Path(folder).rglob(f"{PARTIAL}*")):  # Of a run that was killed
            shutil.rmtree(leftover, ignore_errors=True)
    if _on_cluster(workflow):
        return
    if expected := _forecast(workflow, plan):
        logger.warning(expected)
    if (cores := workflow.cores) < plan.threads:
        logger.warning(f"Model jobs get {cores} threads and not {plan.threads}, which can change their last digits.")
    # CUDA cannot be used after a fork, if an import has so much as asked for it. Nor can many of macOS's libraries.
    if sys.platform == "linux" and not machine.has_gpu_driver():
        forking.start_servers([sys.executable, "-m", "pellucid.pipeline.job", "--serve"], {1, min(cores, plan.threads)})


def finish(workflow: Any, plan: Plan) -> None:
    """Record the finished stages in dvc.lock, if they are sure to be what params.yaml now describes."""
    finished = {stage for job in workflow.dag.jobs for stage in STAGES.get(job.name, ())}
    if "report" in finished:
        logger.warning(f"The report is in {plan.reports}/index.html. `pellucid ui` compares the runs in MLflow.")
    stages = [f"{stage}@{plan.preset}" for stage in STAGES["report"] if stage in finished]
    if not stages or "DVC_STAGE" in os.environ or not Path(".dvc").is_dir():
        return
    try:
        as_declared = load_params(PARAMS, type(plan.params)) == plan.params
    except PellucidError:
        as_declared = False
    checked_everything = (
        set(workflow.dag_settings.rerun_triggers) == set(RerunTrigger.all()) and not workflow.dag_settings.allowed_rules
    )
    if not as_declared:
        logger.warning(
            "dvc.lock is unchanged, because this run's settings are not those of params.yaml. To keep its results, "
            "put them there and run `dvc repro`."
        )
    elif not checked_everything:
        logger.warning("dvc.lock is unchanged, because this run's flags may have left old results in place.")
    elif complaint := commit_stages(stages):
        logger.warning(f"The results are complete, but DVC did not record them: {complaint}\nRun `dvc repro` to do so.")


def _require_gpu(workflow: Any) -> None:
    """A run of only downloads and tables needs none. Under DVC, they would be followed by jobs that do."""
    if gpus.turned_off():
        return
    if "DVC_STAGE" not in os.environ and not any(job.resources.get("gpu") for job in workflow.dag.needrun_jobs()):
        return
    # In another process, so that this one neither imports torch nor holds memory on the GPU.
    check = "from pellucid.models.devices import default_device; raise SystemExit(default_device().type == 'cpu')"
    if subprocess.run([sys.executable, "-c", check], check=False).returncode:
        raise SetupError(
            "The paper preset needs a GPU, and torch can use none here, so nothing was run. Choose the cpu preset, or "
            "set PELLUCID_DEVICE=cpu to go on anyway, which would take weeks."
        )


def _lock() -> None:
    """Held until the process ends. The kernel releases it after a kill, which Snakemake's own lock is not."""
    try:
        fcntl.flock(os.open(LOCK, os.O_CREAT | os.O_RDWR, 0o666), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise SetupError("Another run is working in this folder. Wait for it, or use a second checkout.") from None
