"""A request's work, in a thread of its own, so that it can be watched and stopped."""

import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from typing import Any

from torch.nn.modules.module import register_module_forward_pre_hook

from pellucid.display.progress import Stage, watched

SECONDS_BETWEEN_LOOKS = 0.2


class Abandoned(BaseException):
    """Ends work that nobody waits for. Like an interrupt, it passes the handlers of ordinary errors."""


class Work(threading.Thread):
    def __init__(self, load: Callable[[], Any], use: Callable[[Any], Any]) -> None:
        """Loading is never stopped, since the next request is likely to want the same model."""
        super().__init__(daemon=True)
        self._load, self._use, self._loaded, self._abandoned = load, use, False, False
        self._stage = Stage("loading the model", 0, 0)
        self.outcome: Future[Any] = Future()

    def run(self) -> None:
        try:
            model = self._load()
            self._loaded = True
            self._note(Stage("working", 0, 0))
            with watched(self._note):
                self.outcome.set_result(self._use(model))
        except Abandoned:
            pass
        except Exception as error:
            self.outcome.set_exception(error)

    def stages(self) -> Generator[Stage, None, None]:
        """Start, and say how far it has come until it is done. It is abandoned if this is closed first."""
        self.start()
        try:
            while not wait([self.outcome], SECONDS_BETWEEN_LOOKS).done:
                yield self._stage
        finally:
            self._abandoned = True

    def stop_if_abandoned(self) -> None:
        if self._abandoned and self._loaded:
            raise Abandoned

    def _note(self, stage: Stage) -> None:
        self.stop_if_abandoned()
        self._stage = stage if stage.total > 1 else Stage(stage.description, 0, 0)


def _before_any_layer(*_: object) -> None:
    """One step of a progress bar can take a minute, and writing an output has no bar."""
    if isinstance(thread := threading.current_thread(), Work):
        thread.stop_if_abandoned()


register_module_forward_pre_hook(_before_any_layer)
