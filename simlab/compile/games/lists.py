"""The lists that a game holds, in compiled code. They behave as Python's do, within their room."""

import operator
from functools import partial
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, overload, overload_method

from simlab.compile.games.access import fail_if, further, load, require_fit, store
from simlab.compile.games.kinds import ListKind, size_of
from simlab.compile.games.numba_types import (
    ONLY_PLAY_CHANGES,
    WORD,
    StoredIterator,
    StoredList,
    refusal,
)
from simlab.compile.numba_pipelines import LINK_ONLY

OPTIONS: dict[str, Any] = {"strict": False, "jit_options": {"forceinline": True, **LINK_ONLY}}
_method = partial(overload_method, StoredList, **OPTIONS)
_INDEX = (types.Integer, types.Boolean, types.IntEnumMember)
_NOTHING = types.Tuple(())


def item_at(builder: Any, items: StoredList, pointer: Any, place: Any) -> Any:
    offset = builder.mul(place, WORD(size_of(items.kind.item)))
    return further(builder, further(builder, pointer, 1), offset)


def _checked_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    length = builder.load(arguments[0])
    place = context.cast(builder, arguments[1], signature.args[1], types.int64)
    index = cgutils.alloca_once_value(builder, place)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", place, length)):
        from_the_end = builder.add(place, length)
        fail_if(context, builder, builder.icmp_unsigned(">=", from_the_end, length))
        builder.store(from_the_end, index)
    return item_at(builder, signature.args[0], arguments[0], builder.load(index))


def require_changeable(items: StoredList) -> None:
    if items.is_fixed:
        raise refusal(f"a constant cannot be changed, and {ONLY_PLAY_CHANGES}")


@infer_global(len)
class _LengthTyping(AbstractTemplate):
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        return types.int64(*arguments) if isinstance(arguments[0], StoredList) else None


@infer_global(operator.getitem)
class _ReadTyping(AbstractTemplate):
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        items, place = arguments
        place = place.type if isinstance(place, types.Optional) else place
        if isinstance(items, StoredList) and isinstance(place, _INDEX):
            return items.item(items, types.int64)
        return None


@infer_global(operator.setitem)
class _WriteTyping(AbstractTemplate):
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        items, place, given = arguments
        place = place.type if isinstance(place, types.Optional) else place
        if not isinstance(items, StoredList) or not isinstance(place, _INDEX):
            return None
        require_changeable(items)
        require_fit(given, items.kind.item, "the list")
        return types.void(items, types.int64, types.unliteral(given))


@lower_builtin(len, StoredList)
def _length(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    return builder.load(arguments[0])


@lower_builtin(operator.getitem, StoredList, types.Integer)
def _read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    items, pointer = signature.args[0], _checked_item(context, builder, signature, arguments)
    return load(context, builder, items.kind.item, pointer, items.is_fixed)


@lower_builtin(operator.setitem, StoredList, types.Integer, types.Any)
def _write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    items, pointer = signature.args[0], _checked_item(context, builder, signature, arguments)
    store(context, builder, items.kind.item, pointer, arguments[2], signature.args[2])
    return context.get_dummy_value()


@lower_builtin("getiter", StoredList)
def _iterator(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.items, iterator.place = arguments[0], cgutils.alloca_once_value(builder, WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", StoredIterator)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    items = signature.args[0].items
    iterator = context.make_helper(builder, signature.args[0], arguments[0])
    place = builder.load(iterator.place)
    has_more = builder.icmp_signed("<", place, builder.load(iterator.items))
    result.set_valid(has_more)
    with builder.if_then(has_more):
        pointer = item_at(builder, items, iterator.items, place)
        result.yield_(load(context, builder, items.kind.item, pointer, items.is_fixed))
        builder.store(builder.add(place, WORD(1)), iterator.place)


@intrinsic
def _resize(_typing: Any, items: Any, length: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        fail_if(context, builder, builder.icmp_unsigned(">", arguments[1], WORD(items.kind.room)))
        builder.store(arguments[1], arguments[0])
        return context.get_dummy_value()

    require_changeable(items)
    return types.void(items, types.int64), generate


def _require_movable(items: StoredList) -> None:
    """An inner list stays where it is, so another name for it would come to mean its neighbour."""
    if isinstance(items.kind.item, ListKind):
        raise refusal("the lists within a list cannot be moved. Move what they hold instead")


@_method("append")
def _append(items: Any, item: Any) -> Any:
    def append(items: Any, item: Any) -> None:
        _resize(items, len(items) + 1)
        items[len(items) - 1] = item

    def append_list(items: Any, item: Any) -> None:
        _resize(items, len(items) + 1)
        refill(items[len(items) - 1], item)

    if not isinstance(items.kind.item, ListKind):
        return append
    if isinstance(item, StoredList):
        raise refusal("a list cannot be in two places. Write `list(...)` around it")
    return append_list


@_method("extend")
def _extend(items: Any, more: Any) -> Any:
    def extend(items: Any, more: Any) -> None:
        for item in more:
            items.append(item)

    def extend_by_stored(items: Any, more: Any) -> None:
        for place in range(len(more)):  # it may be the same list
            items.append(more[place])

    if more == _NOTHING:
        return lambda items, more: None
    return extend_by_stored if isinstance(more, StoredList) else extend


def refill(items: Any, new: Any) -> None:
    """`items[:] = new`"""
    raise NotImplementedError("only compiled code calls it")


@overload(refill, **OPTIONS)
def _refill(items: Any, new: Any) -> Any:
    def from_stored(items: Any, new: Any) -> None:
        _resize(items, len(new))
        for place in range(len(new)):
            items[place] = new[place]

    def from_other(items: Any, new: Any) -> None:
        items.clear()
        items.extend(new)

    def from_any(items: Any, new: Any) -> None:
        whole = list(new)  # it may be read from the very list
        items.clear()
        items.extend(whole)

    if isinstance(items, StoredList) and isinstance(new, StoredList):
        _require_movable(items)
        return from_stored
    is_apart = isinstance(new, types.List | types.BaseTuple | types.RangeType)
    return from_other if is_apart and isinstance(items, StoredList) else from_any


@_method("clear")
def _clear(items: Any) -> Any:
    return lambda items: _resize(items, 0)


@_method("pop")
def _pop(items: Any, place: Any = -1) -> Any:
    def pop(items: Any, place: Any = -1) -> Any:
        item, last = items[place], len(items) - 1
        for later in range(place if place >= 0 else place + len(items), last):
            items[later] = items[later + 1]
        _resize(items, last)
        return item

    _require_movable(items)
    return pop


@_method("insert")
def _insert(items: Any, place: Any, item: Any) -> Any:
    def insert(items: Any, place: Any, item: Any) -> None:
        first = min(place, len(items)) if place >= 0 else max(0, place + len(items))
        _resize(items, len(items) + 1)
        for later in range(len(items) - 1, first, -1):
            items[later] = items[later - 1]
        items[first] = item

    _require_movable(items)
    return insert


@_method("index")
def _index(items: Any, item: Any) -> Any:
    def index(items: Any, item: Any) -> int:
        for place in range(len(items)):
            if items[place] == item:
                return place
        raise ValueError

    return index


@_method("remove")
def _remove(items: Any, item: Any) -> Any:
    def remove(items: Any, item: Any) -> None:
        items.pop(items.index(item))

    return remove


@_method("count")
def _count(items: Any, item: Any) -> Any:
    def count(items: Any, item: Any) -> int:
        found = 0
        for own in items:
            found += own == item
        return found

    return count


@_method("copy")
def _copy(items: Any) -> Any:
    return lambda items: list(items)


@_method("sort")
def _sort(items: Any, reverse: Any = False) -> Any:
    def sort(items: Any, reverse: Any = False) -> None:
        for end in range(1, len(items)):
            item, place = items[end], end
            while place and (items[place - 1] < item if reverse else item < items[place - 1]):
                items[place] = items[place - 1]
                place -= 1
            items[place] = item

    _require_movable(items)
    return sort


@_method("reverse")
def _reverse(items: Any) -> Any:
    def reverse(items: Any) -> None:
        for place in range(len(items) // 2):
            items[place], items[-1 - place] = items[-1 - place], items[place]

    _require_movable(items)
    return reverse


@overload(operator.getitem, **OPTIONS)
def _slice(items: Any, part: Any) -> Any:
    if isinstance(items, StoredList) and isinstance(part, types.SliceType):
        return lambda items, part: list(items)[part]
    return None


@overload(operator.contains, **OPTIONS)
def _contains(items: Any, item: Any) -> Any:
    return (lambda items, item: items.count(item) > 0) if isinstance(items, StoredList) else None


@overload(bool, **OPTIONS)
def _truth(items: Any) -> Any:
    return (lambda items: len(items) > 0) if isinstance(items, StoredList) else None


def _are_lists(*operands: Any) -> bool:
    is_ours = any(isinstance(operand, StoredList) for operand in operands)
    return is_ours and all(isinstance(operand, StoredList | types.List) for operand in operands)


@overload(operator.add, **OPTIONS)
def _joined(left: Any, right: Any) -> Any:
    return (lambda left, right: list(left) + list(right)) if _are_lists(left, right) else None


@overload(operator.mul, **OPTIONS)
def _repeated(items: Any, times: Any) -> Any:
    return (lambda items, times: list(items) * times) if _are_lists(items) else None


@overload(operator.eq, **OPTIONS)
def _equal(left: Any, right: Any) -> Any:
    return (lambda left, right: list(left) == list(right)) if _are_lists(left, right) else None


@overload(operator.ne, **OPTIONS)
def _unequal(left: Any, right: Any) -> Any:
    return (lambda left, right: not left == right) if _are_lists(left, right) else None
