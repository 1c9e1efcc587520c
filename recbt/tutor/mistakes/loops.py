"""Loops over children that never reach the second child."""

import ast
from collections.abc import Iterator, Sized
from itertools import islice

from recbt.recording.steps import Call
from recbt.tutor.mistakes.evidence import Finding, Function, quote_call
from recbt.tutor.mistakes.syntax import arguments, assigned, changes, inside, mentions, names
from recbt.views.words import brief


def return_in_loop(f: Function) -> Iterator[Finding]:
    """The loop over children always ends on its first pass."""
    for site in f.sites:
        loop = next((node for node in f.around(site) if isinstance(node, ast.For)), None)
        if not loop or site in inside(loop.iter, ast.Call) or _hands_on_the_rest(loop, site):
            continue
        always = _always_leaves(loop.body) and not any(inside(loop, ast.Continue))
        if not (always or _follows_first_unvisited(f, loop, site)):
            continue
        leaving = (n for n in inside(loop, ast.stmt) if isinstance(n, ast.Return | ast.Break))
        line = max(node.lineno for node in leaving)
        harmed = (
            (call, child)
            for call, child in f.made_at(site)
            if f.failed(child) or (always and child.finished and not _descends(f, site, child))
        )
        for call, child in islice(harmed, 50):
            items = f.evaluate(loop.iter, f.caller(child), child.start)
            if isinstance(items, Sized) and not _has_more(f, loop, child, items):
                continue
            rest = brief(items) if isinstance(items, Sized) else ast.unparse(loop.iter)
            message = (
                f"Line {line} ends the loop as soon as {quote_call(child)} comes back, so the "
                f"rest of `{rest}` is never tried. Leave a loop early only when you have found "
                "what you want, and give any other answer after the loop."
            )
            yield Finding("return-in-loop", message, f.end(call), line)


def _always_leaves(block: list[ast.stmt]) -> bool:
    return any(
        isinstance(node, ast.Return | ast.Break)
        or (isinstance(node, ast.If) and _always_leaves(node.body) and _always_leaves(node.orelse))
        for node in block
    )


def _hands_on_the_rest(loop: ast.For, site: ast.Call) -> bool:
    """Is the loop only a way to pick one item, as in `for x in s: return x + f(s - {x})`?"""
    given = arguments(site)
    return not names(loop.target) & names(*loop.body) or any(
        mentions(argument, ast.unparse(loop.iter)) and not isinstance(argument, ast.Subscript)
        for argument in given
        if not any(isinstance(other, ast.Name) and other.id in assigned(loop) for other in given)
        and isinstance(argument, ast.BinOp | ast.Name)
        and any(changes(loop)) == isinstance(argument, ast.Name)
    )


def _follows_first_unvisited(f: Function, loop: ast.For, site: ast.Call) -> bool:
    """Is it `if w not in seen: return search(w)`, which gives up at the first dead end?"""
    tests = [node.test for node in inside(loop, ast.If)]
    marks = {box for box, _ in changes(f.tree)}
    unvisited = any(
        any(inside(test, ast.NotIn)) or any(mentions(test, box) for box in marks) for test in tests
    )
    moves = any(
        names(argument) & assigned(loop)
        and not any(isinstance(n, ast.List | ast.Set | ast.Call) for n in ast.walk(argument))
        for argument in arguments(site)
    )
    matches = any(
        isinstance(test, ast.Compare)
        and type(test.ops[0]) is ast.Eq
        and test.comparators
        and not isinstance(test.comparators[0], ast.Constant)
        and site in inside(f.above[test], ast.Call)
        for test in tests
    )
    return isinstance(f.above[site], ast.Return) and unvisited and moves and not matches


def _descends(f: Function, site: ast.Call, child: Call) -> bool:
    """Does it hand up something found below the first child, as a search for the leftmost does?"""
    literals = [r.value.value for r in inside(f.tree, ast.Return) if type(r.value) is ast.Constant]
    counted = f.answer(child) in [value for value in literals if type(value) is int]
    return isinstance(f.above[site], ast.Return) and not counted


def _has_more(f: Function, loop: ast.For, child: Call, items: Sized) -> bool:
    """Were any items still to come?"""
    if isinstance(items, list | tuple | str) and items and isinstance(loop.target, ast.Name):
        last = ast.parse(f"{loop.target.id} == ({ast.unparse(loop.iter)})[-1]", mode="eval").body
        if items.count(items[-1]) == 1 and f.evaluate(last, f.caller(child), child.start) is True:
            return False
    return len(items) > 1
