"""Writes what a game's methods give into the table, in compiled code that allocates nothing."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.listobj import ListInstance
from numba.extending import intrinsic

from simlab.compile.games.access import fail_if, further, load, require_fit, store, within
from simlab.compile.games.kinds import Kind, is_chance
from simlab.compile.games.lists import item_at
from simlab.compile.games.numba_types import (
    TEXT,
    WHOLE,
    WORD,
    Fields,
    StoredList,
    refusal,
    type_of,
)
from simlab.compile.games.table import MAX_OPTION_WORDS, MAX_TOKENS, Table, Token
from simlab.engine.bots import MAX_OPTIONS

_BEYOND_WHOLE_NUMBERS = ir.DoubleType()(2.0**63)


class _Teller:
    """Spells an answer as `words.tokens_of` does in Python."""

    def __init__(self, context: Any, builder: Any, table: Any) -> None:
        self._context, self._builder = context, builder
        self._count, self._tokens, self._words = (
            within(builder, table, Table.offset_of("answer", name))
            for name in ("count", "tokens", "words")
        )

    def token(self, token: Any, word: Any = WORD(0)) -> None:  # noqa: B008
        builder = self._builder
        count = builder.load(self._count)
        fail_if(self._context, builder, builder.icmp_unsigned(">=", count, WORD(MAX_TOKENS)))
        token = WORD(token.value) if isinstance(token, Token) else token
        builder.store(token, further(builder, self._tokens, count))
        builder.store(word, further(builder, self._words, count))
        builder.store(builder.add(count, WORD(1)), self._count)

    def value(self, kind: Any, value: Any) -> None:
        context, builder = self._context, self._builder
        if isinstance(kind, types.NoneType):
            self.token(Token.NOTHING)
        elif isinstance(kind, types.Optional):
            optional = context.make_helper(builder, kind, value)
            with builder.if_else(cgutils.as_bool_bit(builder, optional.valid)) as (some, none):
                with some:
                    self.value(kind.type, optional.data)
                with none:
                    self.token(Token.NOTHING)
        elif kind == TEXT or isinstance(kind, types.EnumMember):
            self.token(Token.TEXT if kind == TEXT else Token.WHOLE, value)
        elif isinstance(kind, WHOLE):
            self.token(Token.WHOLE, context.cast(builder, value, kind, types.int64))
        elif isinstance(kind, types.Float):
            self._float(context.cast(builder, value, kind, types.float64))
        else:
            self.token(Token.OPEN)
            self._items(kind, value)
            self.token(Token.CLOSE)

    def _float(self, number: Any) -> None:
        builder = self._builder
        size = builder.call(builder.module.declare_intrinsic("llvm.fabs", [number.type]), [number])
        fits = builder.fcmp_ordered("<", size, _BEYOND_WHOLE_NUMBERS)
        whole = builder.fptosi(builder.select(fits, number, number.type(0)), WORD)
        is_whole = builder.fcmp_ordered("==", builder.sitofp(whole, number.type), number)
        token = builder.select(is_whole, WORD(Token.WHOLE.value), WORD(Token.FRACTION.value))
        self.token(token, builder.select(is_whole, whole, builder.bitcast(number, WORD)))

    def _items(self, kind: Any, value: Any) -> None:
        context, builder = self._context, self._builder
        if isinstance(kind, types.BaseTuple):
            for index, part in enumerate(kind):
                self.value(part, builder.extract_value(value, index))
        elif isinstance(kind, StoredList):
            with cgutils.for_range(builder, builder.load(value)) as loop:
                pointer = item_at(builder, kind, value, loop.index)
                self.value(
                    kind.item, load(context, builder, kind.kind.item, pointer, kind.is_fixed)
                )
        elif isinstance(kind, Fields):
            for field in (field for field in kind.kind if not is_chance(field.kind)):
                pointer = further(builder, value, field.offset)
                self.value(
                    type_of(field.kind, True), load(context, builder, field.kind, pointer, True)
                )
        else:
            items = ListInstance(context, builder, kind, value)
            with cgutils.for_range(builder, items.size) as loop:
                self.value(kind.dtype, items.getitem(loop.index))


def _require_tellable(kind: Any) -> None:
    if isinstance(kind, types.BaseTuple):
        for part in kind:
            _require_tellable(part)
    elif isinstance(kind, types.List):
        _require_tellable(kind.dtype)
    elif isinstance(kind, types.Optional):
        _require_tellable(kind.type)
    elif isinstance(kind, StoredList):
        _require_tellable(kind.item)
    elif kind != TEXT and not isinstance(
        kind, (*WHOLE, types.Float, types.EnumMember, types.NoneType, Fields)
    ):
        raise refusal(f"it can give numbers, fixed text, tuples and lists, but not {kind}")


@intrinsic
def tell(_typing: Any, table: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _Teller(context, builder, arguments[0]).value(signature.args[1], arguments[1])
        return context.get_dummy_value()

    _require_tellable(value)
    return types.void(table, value), generate


@intrinsic
def mark(_typing: Any, table: Any, token: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        _Teller(context, builder, arguments[0]).token(arguments[1])
        return context.get_dummy_value()

    return types.void(table, types.int64), generate


def offering(kind: Kind) -> Callable[[Any, Any], None]:
    """A function that adds an option of that kind to the table's."""

    @intrinsic
    def offer(_typing: Any, table: Any, option: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            counter = within(builder, arguments[0], Table.offset_of("option_count"))
            count = builder.load(counter)
            fail_if(context, builder, builder.icmp_unsigned(">=", count, WORD(MAX_OPTIONS)))
            first = within(builder, arguments[0], Table.offset_of("options"))
            place = further(builder, first, builder.mul(count, WORD(MAX_OPTION_WORDS)))
            store(context, builder, kind, place, arguments[1], option)
            builder.store(builder.add(count, WORD(1)), counter)
            return context.get_dummy_value()

        require_fit(option, kind, "the list of options, going by the game's first,")
        return types.void(table, option), generate

    return offer
