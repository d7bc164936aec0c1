"""Watches, over raw HTTP."""

import json
import time
from itertools import islice

from tests.server.conformance.case import Case, Refused, Watch, optional, same, summary, version
from tests.server.conformance.objects import CLAIMS, claim, manifest, pod, template
from tests.server.conformance.server import Reply


def check_from_a_list(case: Case) -> None:
    case.create(claim("before"))
    since = version(case.get(CLAIMS))
    case.create(claim("a"))
    watch = case.watch(CLAIMS, since)
    patched = case.patch(CLAIMS, "a", {"metadata": {"labels": {"x": "y"}}})
    case.delete(CLAIMS, "a")
    events = watch.take(3)
    same(summary(events), ["ADDED a", "MODIFIED a", "DELETED a"])
    same((events[1]["object"], events[2]["object"]["metadata"]["labels"]), (patched, {"x": "y"}))
    assert int(version(events[2]["object"])) > int(version(patched))


def check_without_a_version_starts_with_what_is_there(case: Case) -> None:
    case.create(claim("a"))
    case.patch(CLAIMS, "a", {"metadata": {"labels": {"x": "y"}}})
    watch = case.watch(CLAIMS, "")
    [first] = watch.take(1)
    same((first["type"], first["object"]["metadata"]["labels"]), ("ADDED", {"x": "y"}))
    case.create(claim("b"))
    same(summary(watch.take(1)), ["ADDED b"])


def check_resumes_after_any_event(case: Case) -> None:
    """A controller makes these claims together. A client that is cut off between two must still get the rest."""
    case.create(template())
    watch = case.watch(CLAIMS)
    case.create(pod("p", "t", "t", "t"))
    events = watch.take(3)
    case.create(claim("end"))
    events += watch.until(lambda event: event["object"]["metadata"]["name"] == "end")
    for seen, event in enumerate(events[:-1], 1):
        rest = case.watch(CLAIMS, version(event["object"])).until(lambda each: each == events[-1])
        same(summary(rest), summary(events[seen:]))


def check_objects_enter_and_leave_a_selector(case: Case) -> None:
    case.create(claim("a"))
    watch = case.watch(CLAIMS, labelSelector="on=yes")
    for labels in ({"on": "no"}, {"on": "yes"}, {"more": "1"}, {"on": "no"}):
        case.patch(CLAIMS, "a", {"metadata": {"labels": labels}})
    case.delete(CLAIMS, "a")
    case.create(claim("end", labels={"on": "yes"}))
    same(summary(watch.take(4)), ["ADDED a", "MODIFIED a", "DELETED a", "ADDED end"])


def check_ends_at_its_timeout(case: Case) -> None:
    started = time.monotonic()
    same(list(case.watch(CLAIMS, timeoutSeconds=2)), [])
    assert 1.5 < time.monotonic() - started < 10


def check_old_version_is_replayed_or_expired(case: Case) -> None:
    widgets = case.define()
    case.create(manifest(widgets, "a"))
    case.delete(widgets, "a")
    events = list(islice(case.watch(widgets, "1"), 2))
    if events[0]["type"] == "ERROR":
        same([(each["object"]["code"], each["object"]["reason"]) for each in events], [(410, "Expired")])
    else:
        same(summary(events), ["ADDED a", "DELETED a"])


def check_optional_bookmarks_can_be_resumed_from(case: Case) -> None:
    watch = case.watch(CLAIMS, timeoutSeconds=4, allowWatchBookmarks="true")
    case.create(claim("a"))
    events = list(watch)
    same([line for line in summary(events) if not line.startswith("BOOKMARK")], ["ADDED a"])
    if events[-1]["type"] != "BOOKMARK":
        raise Refused("no bookmark came")
    same(events[-1]["object"]["kind"], "ResourceClaim")
    case.create(claim("b"))
    same(summary(case.watch(CLAIMS, version(events[-1]["object"])).take(1)), ["ADDED b"])


def check_optional_initial_events_end_with_a_bookmark(case: Case) -> None:
    """A server that ignores the parameter leaves a Go informer waiting for ever. Any error makes it list."""
    case.create(claim("a"))
    query = {"sendInitialEvents": "true", "resourceVersionMatch": "NotOlderThan", "allowWatchBookmarks": "true"}
    response = case.open(case.path(CLAIMS), None, **query)
    if response.status != 200:
        same(optional(Reply(response.status, json.load(response)), 422).code, 200)
    first = next(iter(Watch(response)))
    if first["type"] == "ERROR":
        raise Refused(f"{first['object']['code']}: {first['object']['message'][:70]}")
    [mark] = Watch(response).take(1)
    same(summary([first]), ["ADDED a"])
    same((mark["type"], mark["object"]["metadata"]["annotations"]["k8s.io/initial-events-end"]), ("BOOKMARK", "true"))
