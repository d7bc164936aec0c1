"""The life of the process: wiring the controller to its observers, running it, and stopping on a signal."""

import argparse
import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from dra_core.cli.run.endpoints import listening
from dra_core.cli.run.events import EventRecorder
from dra_core.cli.run.logs import logging_to_stderr
from dra_core.cli.run.metrics import Metrics
from dra_core.cli.run.rivals import RivalDetector
from dra_core.cli.run.target import Target, open_target
from dra_core.controller.controller import Controller
from dra_core.controller.dry_run import DryRunApi
from dra_core.controller.reconciler import Outcome
from dra_core.errors import DraError
from dra_core.model.meta import describe_key

log = logging.getLogger(__name__)

GRACE_SECONDS = 10.0
"""How long writes under way get to finish. Leaving sooner is safe too: the next start completes their work."""
_TICK_SECONDS = 0.05
_HOUSEKEEPING_RETRY_SECONDS = 2.0


def serve(args: argparse.Namespace) -> int:
    with ExitStack() as stack:
        stack.enter_context(logging_to_stderr(args.log_level))
        target = stack.enter_context(open_target(args))
        api = DryRunApi(target.api) if args.dry_run else target.api
        events, rivals = EventRecorder(api, owned=args.db is not None), RivalDetector()
        observers = [events.observe, rivals.observe, *([_log_intentions] if args.dry_run else [])]

        def observe(outcome: Outcome) -> None:
            for observer in observers:
                observer(outcome)

        controller = Controller(api, target.gates, args.workers, namespace=args.namespace, observer=observe)
        if args.listen:
            metrics = Metrics(target.gates.minor, lambda: controller.objects("ResourceClaim"))
            observers += [] if args.dry_run else [metrics.observe]
            stack.enter_context(listening(args.listen, controller.ready, metrics))

        stop = stack.enter_context(_stop_on_signals())
        scope = f"namespace {args.namespace}" if args.namespace else "all namespaces"
        mode = ", dry run" if args.dry_run else ""
        log.info("starting on %s: Kubernetes %s, %s%s", target.name, target.gates.version, scope, mode)
        _in_background(events.run, stop)
        return _supervise(controller, target, rivals, stop)


def _supervise(controller: Controller, target: Target, rivals: RivalDetector, stop: threading.Event) -> int:
    """This thread sleeps and never waits on `stop`: a signal handler that sets it could find its lock taken."""
    threads = [_in_background(controller.run, stop)]
    if housekeeping := target.housekeeping:
        threads.append(_in_background(lambda until: _repeat(housekeeping, until), stop))
    announced = False
    while all(thread.is_alive() for thread in threads) and not stop.is_set():
        if not announced and controller.ready.is_set():
            announced = True
            rivals.start(controller.objects("ResourceClaim"))
            log.info("ready")
        time.sleep(_TICK_SECONDS)
    if not stop.is_set():
        log.error("the controller ended unexpectedly")
        return 1
    deadline = time.monotonic() + GRACE_SECONDS
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    log.info("stopped, with requests unanswered" if any(thread.is_alive() for thread in threads) else "stopped")
    return 0


def _repeat(housekeeping: Callable[[], None], stop: threading.Event) -> None:
    while not stop.wait(_TICK_SECONDS):
        try:
            housekeeping()
        except DraError as error:
            log.warning("garbage collection and the quota recount failed, will retry: %s", error)
            stop.wait(_HOUSEKEEPING_RETRY_SECONDS)


def _log_intentions(outcome: Outcome) -> None:
    for action in outcome.applied:
        log.info("would %s %s: %s", type(action).__name__.lower(), describe_key(action.object.key), action.reason)


def _in_background(work: Callable[[threading.Event], None], stop: threading.Event) -> threading.Thread:
    thread = threading.Thread(target=work, args=(stop,), daemon=True)
    thread.start()
    return thread


@contextmanager
def _stop_on_signals() -> Iterator[threading.Event]:
    """The first signal asks for a clean stop. A second one ends the process at once."""
    stop = threading.Event()

    def handle(*_: object) -> None:
        for number in before:
            signal.signal(number, signal.SIG_DFL)
        stop.set()

    before = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGINT)}
    for number in before:
        signal.signal(number, handle)
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        stop.set()
