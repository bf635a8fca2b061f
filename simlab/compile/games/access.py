"""Reads and writes a game's fields in compiled code."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
)

from simlab.compile.games.kinds import (
    Field,
    Kind,
    ListKind,
    TupleKind,
    in_words,
    is_chance,
    size_of,
)
from simlab.compile.games.numba_types import (
    NARRATION,
    ONLY_PLAY_CHANGES,
    PLACE,
    TEXT,
    WHOLE,
    WORD,
    Fields,
    Narration,
    Place,
    Text,
    refusal,
    type_of,
)
from simlab.compile.games.words import words_of

_BYTES_PER_WORD_SHIFT = 3


def further(builder: Any, pointer: Any, words: Any) -> Any:
    return builder.gep(pointer, [WORD(words) if isinstance(words, int) else words], inbounds=True)


def fail_if(context: Any, builder: Any, condition: Any) -> None:
    """Python is then asked, and says what is wrong."""
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, IndexError)


def load(context: Any, builder: Any, kind: Kind, pointer: Any, is_fixed: bool) -> Any:
    if isinstance(kind, ListKind):
        return pointer
    if isinstance(kind, TupleKind):
        parts = []
        for part in kind.parts:
            parts.append(load(context, builder, part, pointer, is_fixed))
            pointer = further(builder, pointer, size_of(part))
        return context.make_tuple(builder, type_of(kind, is_fixed), parts)
    word = builder.load(pointer)
    if is_chance(kind):
        return builder.gep(pointer, [word])
    if kind is float:
        return builder.bitcast(word, ir.DoubleType())
    return builder.icmp_unsigned("!=", word, WORD(0)) if kind is bool else word


def _fits(given: Any, kind: Kind) -> bool:
    given = types.unliteral(given)
    if isinstance(given, types.Optional):
        return _fits(given.type, kind)
    if isinstance(kind, TupleKind):
        is_of_its_form = kind.form in (tuple, getattr(given, "instance_class", None))
        is_alike = isinstance(given, types.BaseTuple) and len(given) == len(kind.parts)
        return is_of_its_form and is_alike and all(map(_fits, given, kind.parts))
    if kind in (int, float):
        return isinstance(given, WHOLE) or (kind is float and isinstance(given, types.Float))
    return given == type_of(kind)


def require_fit(given: Any, kind: Kind, place: str = "its place") -> None:
    if isinstance(kind, ListKind):
        raise refusal("a list that the game holds can be changed only in place, as `x[:] = ...`")
    if not _fits(given, kind):
        shown = str(types.unliteral(given)).replace("64", "")
        raise refusal(f"{place} takes {in_words(kind)}, but is given {shown}")


def store(context: Any, builder: Any, kind: Kind, pointer: Any, value: Any, given: Any) -> None:
    if isinstance(given, types.Optional):
        value, given = context.cast(builder, value, given, given.type), given.type
    if isinstance(kind, TupleKind):
        for index, part in enumerate(kind.parts):
            store(
                context, builder, part, pointer, builder.extract_value(value, index), given[index]
            )
            pointer = further(builder, pointer, size_of(part))
        return
    if is_chance(kind):
        distance = builder.sub(builder.ptrtoint(value, WORD), builder.ptrtoint(pointer, WORD))
        value = builder.ashr(distance, WORD(_BYTES_PER_WORD_SHIFT))
    elif kind is float:
        if isinstance(given, types.IntEnumMember):
            given = given.dtype
        value = builder.bitcast(context.cast(builder, value, given, types.float64), WORD)
    elif kind in (int, bool):
        value = context.cast(builder, value, given, types.int64)
    builder.store(value, pointer)


@infer_getattr
class _FieldTyping(AttributeTemplate):
    key = Fields

    def generic_resolve(self, owner: Fields, name: str) -> Any:
        if not (field := owner.field(name.removesuffix(PLACE))):
            raise refusal(f"`{name.removesuffix(PLACE)}` is not among the fields that are declared")
        if not name.endswith(PLACE):
            return type_of(field.kind, owner.is_fixed)
        if owner.is_fixed:
            raise refusal(ONLY_PLAY_CHANGES)
        return Place(field.kind)


@lower_getattr_generic(Fields)
def _read_field(context: Any, builder: Any, owner: Any, pointer: Any, name: str) -> Any:
    field = owner.field(name.removesuffix(PLACE))
    pointer = further(builder, pointer, field.offset)
    if name.endswith(PLACE):
        return pointer
    return load(context, builder, field.kind, pointer, owner.is_fixed)


@infer_global(operator.setitem)
class _PlaceTyping(AbstractTemplate):
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        place, _, given = arguments
        if not isinstance(place, Place):
            return None
        require_fit(given, place.kind, "the field")
        return types.void(place, types.int64, types.unliteral(given))


@lower_builtin(operator.setitem, Place, types.Integer, types.Any)
def _write_field(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    place, _, given = signature.args
    store(context, builder, place.kind, arguments[0], arguments[2], given)
    return context.get_dummy_value()


@infer_global(operator.eq)
@infer_global(operator.ne)
class _TextComparison(AbstractTemplate):
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        if NARRATION in arguments:
            raise refusal("text that is put together in play can only be returned by `play`")
        return types.boolean(TEXT, TEXT) if arguments == (TEXT, TEXT) else None


@infer_global(bool)
class _TextTruth(AbstractTemplate):
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        return types.boolean(TEXT) if arguments == (TEXT,) else None


@infer_global(operator.add)
class _TextJoining(AbstractTemplate):
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        return NARRATION(*arguments) if {TEXT, NARRATION}.issuperset(arguments) else None


lower_builtin(operator.eq, Text, Text)(lambda _c, b, _s, texts: b.icmp_unsigned("==", *texts))
lower_builtin(operator.ne, Text, Text)(lambda _c, b, _s, texts: b.icmp_unsigned("!=", *texts))
lower_builtin(bool, Text)(lambda _c, b, _s, texts: b.icmp_unsigned("!=", texts[0], WORD(0)))
lower_cast(Text, Narration)(lambda *_: WORD(0))
for _left in (Text, Narration):
    for _right in (Text, Narration):
        lower_builtin(operator.add, _left, _right)(lambda *_: WORD(0))


@intrinsic
def narration(_typing: Any, parts: Any) -> Any:
    return NARRATION(parts), lambda *_: WORD(0)


def constant(kind: Kind, value: Any) -> Callable[[], Any]:
    """A function that gives the value in compiled code."""
    words = words_of(kind, value)

    @intrinsic
    def read(_typing: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
            array = ir.ArrayType(WORD, len(words))(words)
            kept = cgutils.global_constant(builder, builder.module.get_unique_name("kept"), array)
            return load(context, builder, kind, builder.bitcast(kept, WORD.as_pointer()), True)

        return type_of(kind, True)(), generate

    return read


def within(builder: Any, record: Any, offset: int) -> Any:
    """The word that lies so many bytes into a record."""
    words = builder.bitcast(record, WORD.as_pointer())
    return further(builder, words, offset >> _BYTES_PER_WORD_SHIFT)


def pointing(pointer_type: Any, offset: int) -> Callable[[Any], Any]:
    """A function from a record to what lies that many bytes into it."""

    @intrinsic
    def point(_typing: Any, record: Any) -> Any:
        return pointer_type(record), lambda _c, builder, _s, given: within(
            builder, given[0], offset
        )

    return point


def reading(kind: Kind) -> Callable[[Any], Any]:
    """A function from a record to the value of that kind with which it begins."""

    @intrinsic
    def read(_typing: Any, record: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return load(context, builder, kind, within(builder, arguments[0], 0), False)

        return type_of(kind)(record), generate

    return read


def setter(field: Field, value: Any) -> Callable[[Any], None]:
    """A function that gives a game's field that value."""

    @intrinsic
    def set_field(_typing: Any, game: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            for offset, word in enumerate(words_of(field.kind, value), field.offset):
                builder.store(WORD(word), further(builder, arguments[0], offset))
            return context.get_dummy_value()

        return types.void(game), generate

    return set_field
