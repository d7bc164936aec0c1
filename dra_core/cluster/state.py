"""A cluster's picture of its store, and the transactions that change both."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from dra_core.controller.index import Index
from dra_core.errors import DraError
from dra_core.model.meta import Key, Object
from dra_core.protocols import Changes, Store

P = ParamSpec("P")
R = TypeVar("R")

Listener = Callable[[Key, Object | None, Object | None], None]


class State:
    """The index of a store at one revision. The caller holds a lock.

    A transaction writes straight into the index, so that its later steps see its earlier ones, and keeps what
    it replaced in order to undo. `listener` hears only of changes that are in the store, and
    `caught_up` is called once the changes of others are all taken in, before anything is decided on them.
    """

    def __init__(self, store: Store, index: Index, listener: Listener, caught_up: Callable[[], object]) -> None:
        self.store, self.index, self._listener, self._caught_up = store, index, listener, caught_up
        self.revision = -1
        self.next_version = ""
        self._undo: dict[Key, Object | None] | None = None
        self._writes: dict[Key, Object | None] = {}

    @property
    def writing(self) -> bool:
        return self._undo is not None

    def catch_up(self) -> None:
        """Takes in what others have committed. Within a transaction, the picture stays as it is."""
        if self._undo is not None:
            return
        commits = self.store.changes(self.revision) if self.revision >= 0 else None
        if commits is None:
            revision, objects = self.store.read()
            gone: dict[Key, Object | None] = {obj.key: None for obj in self.index}
            self._take_in(gone | {obj.key: obj for obj in objects}, revision)
        else:
            for changes in commits:
                self._take_in(changes, self.revision + 1)
        if commits is None or commits:
            self._caught_up()

    def transact(self, decide: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """Commits all that `decide` puts, or nothing if it raises. If another writer came first, decides again."""
        while True:
            self._begin()
            try:
                result = decide(*args, **kwargs)
                committed = not self._writes or self.store.commit(self._writes, self.revision)
            except BaseException:
                self._roll_back()
                raise
            if committed:
                self._publish()
                return result
            self._roll_back()

    def rehearse(self, decide: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        """What `decide` would return. Nothing is written."""
        self._begin()
        try:
            return decide(*args, **kwargs)
        finally:
            self._roll_back()

    def put(self, key: Key, obj: Object | None) -> None:
        assert self._undo is not None
        self._undo.setdefault(key, self.index.put(key, obj))
        self._writes[key] = obj

    def discard_writes(self) -> None:
        """Undoes the open transaction so far."""
        assert self._undo is not None
        for key, old in self._undo.items():
            self.index.put(key, old)
        self._undo, self._writes = {}, {}

    def _begin(self) -> None:
        if self._undo is not None:
            raise DraError("this cluster is in the middle of a write: an `allocate` function may only get and list")
        self.catch_up()
        self._undo, self._writes = {}, {}

    def _roll_back(self) -> None:
        self.discard_writes()
        self._undo = None

    def _publish(self) -> None:
        undo, self._undo = self._undo or {}, None
        if undo:
            self._advance(self.revision + 1)
        for key, old in undo.items():
            new = self._writes[key]
            if new is not old:
                self._listener(key, old, new)

    def _take_in(self, changes: Changes, revision: int) -> None:
        replaced = [(key, self.index.put(key, new), new) for key, new in changes.items()]
        self._advance(revision)
        for key, old, new in replaced:
            if new is not old and new != old:
                self._listener(key, old, new)

    def _advance(self, revision: int) -> None:
        self.revision, self.next_version = revision, str(revision + 1)
