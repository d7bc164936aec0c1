"""Running quota totals, so that a recount costs as much as what changed since the last one."""

from collections.abc import Iterable
from typing import Any, cast

from sortedcontainers import SortedList, SortedSet

from dra_core.core.gates.features import FeatureGates
from dra_core.core.quota.claim_usage import claimed_owner, extended_claims
from dra_core.core.quota.names import COUNT_NAMES, IMPLICIT_PREFIX, claims_use_extended_names
from dra_core.core.quota.pod_usage import end_of_grace
from dra_core.core.quota.recount import counted_kinds, counted_names, with_status
from dra_core.core.quota.scopes import in_scope
from dra_core.core.quota.usage import defaulted, usage_of
from dra_core.core.view import View, find_all
from dra_core.model.claim import DeviceClass
from dra_core.model.meta import Key, Object
from dra_core.model.pod import Pod
from dra_core.model.quantity import Format, Quantity, from_nanos, to_nanos
from dra_core.model.quota import ResourceQuota

Share = tuple[tuple[str, int, Format], ...]
"""What one object adds to one quota: for each name, the amount in nanos and its format."""

_COUNTED = frozenset(cls.__name__ for cls in COUNT_NAMES)
_MOST_COMMON_SHARES = 256


class _Sum:
    """One name's total. It is spelled in the format of its first term by name, so the terms are kept in order."""

    __slots__ = ("_nanos", "_terms")

    def __init__(self) -> None:
        self._nanos = 0
        self._terms: dict[tuple[str, Format], SortedList[str]] = {}

    def add(self, key: Key, nanos: int, form: Format) -> None:
        self._nanos += nanos
        if (key[0], form) not in self._terms:
            self._terms[key[0], form] = SortedList()
        self._terms[key[0], form].add(key[2])

    def remove(self, key: Key, nanos: int, form: Format) -> None:
        self._nanos -= nanos
        self._terms[key[0], form].remove(key[2])

    def total(self) -> Quantity:
        firsts = [(names[0], kind, form) for (kind, form), names in self._terms.items() if names]
        return from_nanos(self._nanos, min(firsts)[2] if firsts else "decimal")


class _Account:
    """One quota's totals, and each object's share of them."""

    def __init__(self, quota: ResourceQuota, view: View, gates: FeatureGates) -> None:
        self.spec = quota.spec
        self.kinds = counted_kinds(quota, view, gates)
        self.sums = {name: _Sum() for name in counted_names(quota, view, gates)}
        self._shares: dict[Key, Share] = {}
        self._common: dict[Share, Share] = {}  # Most objects use the same few amounts: keep each once.

    def serves(self, quota: ResourceQuota) -> bool:
        """Whether the totals hold for this version of the quota. A changed limit changes no usage."""
        new, old = quota.spec, self.spec
        return new is old or (
            new.hard.keys() == old.hard.keys() and new.scopes == old.scopes and new.scope_selector == old.scope_selector
        )

    def enter(self, key: Key, usage: dict[str, Quantity]) -> None:
        """Replaces an object's share."""
        sums = self.sums
        share = tuple((name, *to_nanos(amount)) for name, amount in usage.items() if name in sums and amount)
        if share == self._shares.get(key, ()):
            return
        for name, nanos, form in self._shares.pop(key, ()):
            sums[name].remove(key, nanos, form)
        for name, nanos, form in share:
            sums[name].add(key, nanos, form)
        if share:
            if len(self._common) > _MOST_COMMON_SHARES:
                self._common.clear()
            self._shares[key] = self._common.setdefault(share, share)


class _Book:
    """The accounts of a namespace that has quotas. A quota has no account until the next recount opens one."""

    def __init__(self) -> None:
        self.quotas: set[str] = set()
        self.accounts: dict[str, _Account] = {}
        self.changed: set[Key] = set()


class Ledger:
    """The quota controller of an embedded cluster. Its results equal those of `core.quota.recount.recounted`.

    A namespace is scanned only when a quota appears or changes its names or scopes, or when a DeviceClass changes
    what one of those names means. Nothing is kept for a namespace without quotas.

    Args:
        view: The cluster's index. Its `list` must serve every kind.
        gates: The release and its feature gates.
    """

    def __init__(self, view: View, gates: FeatureGates) -> None:
        self._view, self._gates = view, gates
        self._extended = claims_use_extended_names(gates)
        self._books: dict[str, _Book] = {}
        self._due: set[str] = set()
        self._endings: SortedSet[tuple[Any, ...]] = SortedSet()  # The end of a deleted pod's grace, and its key.
        self._now = 0.0

    def note(self, key: Key, old: Object | None, new: Object | None) -> None:
        """Takes note of a change that the view already shows."""
        kind, namespace, name = key
        if kind == "ResourceQuota":
            self._note_quota(namespace, name, exists=new is not None)
        book = self._books.get(namespace)
        if book is None:
            if kind == "DeviceClass" and self._extended:
                self._note_class(cast("DeviceClass | None", old), cast("DeviceClass | None", new))
        elif kind in _COUNTED:
            self._due.add(namespace)
            if book.accounts:
                self._note_member(book, key, old, new)
            elif ending := _ending(key, old):
                self._endings.discard(ending)

    def recount(self, now: float) -> list[ResourceQuota]:
        """The quotas whose stored status is wrong, with the right one, by key. Each is returned until it is stored."""
        if self._endings:
            self._pass_time(now)
        self._now = now
        wrong: list[ResourceQuota] = []
        for namespace in sorted(self._due):
            if found := self._recount(namespace):
                wrong += found
            else:
                self._due.discard(namespace)
        return wrong

    def _note_quota(self, namespace: str, name: str, *, exists: bool) -> None:
        book = self._books.get(namespace) or self._books.setdefault(namespace, _Book())
        if exists:
            book.quotas.add(name)
            return
        book.quotas.discard(name)
        book.accounts.pop(name, None)
        if not book.accounts:
            book.changed.clear()
        if not book.quotas:
            del self._books[namespace]
            self._due.discard(namespace)
            self._endings -= [ending for ending in self._endings if ending[1][1] == namespace]

    def _note_class(self, old: DeviceClass | None, new: DeviceClass | None) -> None:
        if old and new and old.spec.extended_resource_name == new.spec.extended_resource_name:
            return
        touched = {
            f"requests.{resource}"
            for each in filter(None, (old, new))
            for resource in (IMPLICIT_PREFIX + each.metadata.name, each.spec.extended_resource_name)
        }
        for namespace, book in self._books.items():
            for name in [name for name, each in book.accounts.items() if not touched.isdisjoint(each.spec.hard)]:
                del book.accounts[name]
                self._due.add(namespace)
            if not book.accounts:
                book.changed.clear()

    def _note_member(self, book: _Book, key: Key, old: Object | None, new: Object | None) -> None:
        if ending := _ending(key, old):
            self._endings.discard(ending)
        if new is None:  # At once, so that keys do not pile up between recounts.
            book.changed.discard(key)
            for account in book.accounts.values():
                account.enter(key, {})
        else:
            book.changed.add(key)
        if self._extended:
            for uid in {_payer(old), _payer(new)}:
                if uid is not None:
                    book.changed.update(claim.key for claim in extended_claims(uid, key[1], self._view))

    def _pass_time(self, now: float) -> None:
        """Looks again at the pods whose grace ends between the last recount and now. A clock may also go back."""
        first, last = sorted((self._now, now))
        for _, key in list(self._endings.irange((first, _AFTER_ANY_KEY), (last, _AFTER_ANY_KEY))):
            pod = self._view.get(key[0], key[2], key[1])
            self.note(key, None, pod)

    def _recount(self, namespace: str) -> list[ResourceQuota]:
        book, view = self._books[namespace], self._view
        quotas = sorted(find_all(view, ResourceQuota, namespace), key=lambda quota: quota.metadata.name)
        kept = {q.key[2]: each for q in quotas if (each := book.accounts.get(q.key[2])) and each.serves(q)}
        opened = {q.key[2]: _Account(q, view, self._gates) for q in quotas if q.key[2] not in kept}

        for key in book.changed:
            if obj := view.get(key[0], key[2], namespace):
                self._count(obj, kept.values())
        book.changed.clear()
        for cls in {cls for account in opened.values() for cls in account.kinds}:
            for obj in view.list(cls.__name__, namespace):
                self._count(obj, opened.values())
        book.accounts = kept | opened

        wrong = []
        for quota in quotas:
            used = {name: each.total() for name, each in book.accounts[quota.key[2]].sums.items()}
            if (right := with_status(quota, used)) is not quota:
                wrong.append(right)
        return wrong

    def _count(self, obj: Object, accounts: Iterable[_Account]) -> None:
        key, usage = obj.key, None
        if ending := _ending(key, obj):
            self._endings.add(ending)
        for account in accounts:
            if type(obj) in account.kinds:
                if usage is None:
                    obj = defaulted(obj, self._gates)
                    usage = usage_of(obj, self._view, self._gates, self._now, stored=True)
                account.enter(key, usage if in_scope(obj, account.spec, self._gates) else {})


_AFTER_ANY_KEY = ("\U0010ffff",)


def _ending(key: Key, obj: Object | None) -> tuple[float, Key] | None:
    end = end_of_grace(obj) if isinstance(obj, Pod) else None
    return None if end is None else (end, key)


def _payer(obj: Object | None) -> str | None:
    """The UID of the pod whose extended-resource claims may be priced anew when this object changes."""
    if isinstance(obj, Pod):
        return obj.metadata.uid
    owner = claimed_owner(obj)
    return owner.uid if owner else None
