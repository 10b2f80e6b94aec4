"""The pygame painter, for the window, PNG and GIF. Each image is rendered once, at its size."""

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from weakref import WeakKeyDictionary

import pygame
from pygame import Rect, Surface

from wumpus.viewer.ui.canvas import Medium
from wumpus.viewer.ui.shapes import (
    DIMMING,
    FADED,
    Group,
    Picture,
    Placed,
    Rounded,
    Shape,
    Sprite,
    Text,
)
from wumpus.viewer.ui.theme import RGB
from wumpus.world import ASSETS

_surfaces = WeakKeyDictionary[Picture, Surface]()


def surface_of(picture: Picture) -> Surface:
    """A picture's pixels, which are kept for as long as the picture is."""
    if (surface := _surfaces.get(picture)) is None:
        surface = _surfaces[picture] = Surface(picture.size)
        paint(surface, picture.shapes)
    return surface


def paint(surface: Surface, shapes: Iterable[Shape]) -> None:
    for shape in shapes:
        if isinstance(shape, Rounded):
            _paint_rounded(surface, shape)
        elif isinstance(shape, Group):
            _paint_group(surface, shape)
        else:
            surface.blit(*_image_and_place(shape))


def repaint(surface: Surface, old: Sequence[Shape], new: Sequence[Shape]) -> Rect:
    """Paint only the area in which the new shapes differ from the old ones, and return it.

    The surface must still show the old ones.
    """
    changed = list(_changed_areas(old, new, surface.get_rect()))
    area = changed[0].unionall(changed).clip(surface.get_rect()) if changed else Rect()
    if area:
        surface.set_clip(area)
        paint(surface, new)
        surface.set_clip(None)
    return area


def _changed_areas(old: Sequence[Shape], new: Sequence[Shape], whole: Rect) -> Iterator[Rect]:
    for before, after in zip_longest(old, new):
        if before == after:
            continue
        if isinstance(before, Group) and isinstance(after, Group) and before[1:] == after[1:]:
            yield from _changed_areas(before.shapes, after.shapes, whole)
        else:
            yield from (_area_of(shape, whole) for shape in (before, after) if shape)


def _area_of(shape: Shape, whole: Rect) -> Rect:
    if isinstance(shape, Rounded):
        return Rect(shape.rect)
    return whole if isinstance(shape, Group) else _image_and_place(shape)[1]


def _image_and_place(shape: Text | Sprite | Placed) -> tuple[Surface, Rect]:
    if isinstance(shape, Text):
        image = _text_image(shape.text, shape.size, shape.bold, shape.colour)
        return image, image.get_rect(**{shape.anchor: shape.at})
    if isinstance(shape, Sprite):
        image = sprite_image(shape.name, *shape[2:])
        return image, image.get_rect(center=shape.centre)
    return surface_of(shape.picture), Rect(shape.at, shape.picture.size)


def _paint_group(surface: Surface, group: Group) -> None:
    before = surface.get_clip()
    surface.set_clip(before.clip(group.clip or before))
    paint(surface, group.shapes)
    if group.dimmed:
        surface.fill(DIMMING, special_flags=pygame.BLEND_RGB_MULT)
    surface.set_clip(before)


def _paint_rounded(surface: Surface, shape: Rounded) -> None:
    """Of a filled box only the corners are blended, which is quick at any size."""
    (left, top, width, height), radius, colour, stroke = shape
    if not (visible := surface.get_clip()).colliderect(shape.rect):
        return
    if stroke or width == height == 2 * radius:
        surface.blit(_rounded_image(width, height, radius, colour, stroke), (left, top))
        return
    r = int(radius)
    surface.fill(colour, visible.clip(left + r, top, width - 2 * r, height))
    if r:
        disc = _rounded_image(2 * r, 2 * r, r, colour, 0)
        for x, offset in (left, 0), (left + width - r, r):
            surface.fill(colour, visible.clip(x, top + r, r, height - 2 * r))
            surface.blit(disc, (x, top), (offset, 0, r, r))
            surface.blit(disc, (x, top + height - r), (offset, r, r, r))


@lru_cache(maxsize=256)
def sprite_image(
    name: str,
    side: int,
    tint: RGB | None = None,
    angle: int = 0,
    mirrored: bool = False,
    faded: bool = False,
) -> Surface:
    """The image of a `Sprite`."""
    if angle:
        upright = sprite_image(name, side, tint, 0, mirrored, faded)
        if angle % 90 == 0:
            return pygame.transform.rotate(upright, angle)
        return pygame.transform.rotozoom(upright, angle, 1)
    image = _rendered((ASSETS / "sprites" / f"{name}.svg").read_bytes(), side, side)
    if faded:
        image = pygame.transform.grayscale(image)
    if tint:
        image.fill((*tint, FADED if faded else 255), special_flags=pygame.BLEND_RGBA_MULT)
    return pygame.transform.flip(image, True, False) if mirrored else image


@lru_cache(maxsize=512)
def _rounded_image(width: int, height: int, radius: float, colour: RGB, stroke: int) -> Surface:
    paint = "#{:02x}{:02x}{:02x}".format(*colour)
    look = f'fill="none" stroke="{paint}" stroke-width="{stroke}"' if stroke else f'fill="{paint}"'
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<rect x="{stroke / 2}" y="{stroke / 2}" width="{width - stroke}"'
        f' height="{height - stroke}" rx="{radius}" {look}/></svg>'
    )
    return _rendered(svg.encode(), width, height)


def _rendered(svg: bytes, width: int, height: int) -> Surface:
    image = pygame.image.load_sized_svg(io.BytesIO(svg), (max(width, 1), max(height, 1)))
    return image.convert(Surface((1, 1), pygame.SRCALPHA))  # the layout that blits fastest


@lru_cache(maxsize=64)
def _font(size: int, bold: bool) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # any program may call `pygame.quit`, which frees fonts
    name = "CaveSans-Bold.ttf" if bold else "CaveSans-Regular.ttf"
    return pygame.Font(ASSETS / "fonts" / name, max(size, 1))


@lru_cache(maxsize=1024)
def _text_image(text: str, size: int, bold: bool, colour: RGB) -> Surface:
    return _font(size, bold).render(text, True, colour)


@lru_cache(maxsize=2048)
def _hinted_width(text: str, size: int, bold: bool) -> float:
    """Pygame fits each letter to whole pixels, which can widen small text by a tenth."""
    return _font(size, bold).size(text.replace("\0", " "))[0]


PIXELS = Medium(_hinted_width)
