"""The devices of a simulation, by node and pool, with their holders and a selector's verdict."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dra_core.cluster.cluster import Cluster
from dra_core.core.allocation.inventory import inventory_of
from dra_core.core.allocation.listing import ListedDevice, ListedPool, list_pools
from dra_core.core.allocation.selector import Selector
from dra_core.errors import SelectorError
from dra_core.model.frozen import FrozenDict
from dra_core.simulation.advice import warn


class Shelf(NamedTuple):
    """The devices of one pool that one node reaches. `node` is empty for those on the network."""

    node: str
    pool: ListedPool
    devices: list[ListedDevice]


class Survey:
    """What a cluster has.

    Attributes:
        shelves: With only the devices that the selector matches, in order of node, driver and pool.
        total: How many devices there are, matching or not.
        errors: For each error of the selector, the devices on which it occurs. It would stop a pod's scheduling.
    """

    def __init__(self, cluster: Cluster, selector: Selector | None) -> None:
        inventory = inventory_of(cluster.view, cluster.gates)
        assert inventory is not None
        for message in inventory.malformed.values():
            warn(message)
        self._selector, self._answers = selector, dict[object, bool | str]()
        self.errors: dict[str, list[str]] = defaultdict(list)
        self.total = 0
        shelves = (shelf for pool in list_pools(inventory) for shelf in self._shelves(pool))
        self.shelves = sorted(shelves, key=lambda shelf: (not shelf.node, shelf.node))

    def _shelves(self, pool: ListedPool) -> Iterator[Shelf]:
        by_node: dict[str, list[ListedDevice]] = defaultdict(list)
        self.total += len(pool.devices)
        if pool.fault:
            warn(f"the pool {pool.driver}/{pool.name} is {pool.fault}")
        for device in pool.devices:
            if (answer := self._answer(pool.driver, device)) is True:
                by_node[device.node].append(device)
            elif answer:
                self.errors[answer].append(f"{pool.driver}/{pool.name}/{device.name}")
        return (Shelf(node, pool, devices) for node, devices in by_node.items())

    def _answer(self, driver: str, device: ListedDevice) -> bool | str:
        """Devices that look alike are asked about once."""
        if self._selector is None:
            return True
        if (looks := (driver, FrozenDict(device.device, name=""))) not in self._answers:
            try:
                self._answers[looks] = self._selector.matches(driver, device.device)
            except SelectorError as error:
                self._answers[looks] = str(error)
        return self._answers[looks]
