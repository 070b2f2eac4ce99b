"""The things that the demo's shots show, in the sky and on the ground."""

import cv2
import numpy as np

from crawler.local.demo.paint import (
    HEIGHT,
    WIDTH,
    Array,
    Layer,
    Rng,
    X,
    Y,
    box,
    distance,
    light,
    mix,
    noise,
    shade,
    stencil,
    unit,
    warp,
    wave,
)


def gradient(palette: str, horizon: float = HEIGHT) -> Array:
    return shade(Y / horizon, palette)


def sun(sky: Array, x: float, y: float, radius: float, glow: str) -> Array:
    away = distance(x, y)
    halo = np.exp(-np.maximum(away - radius, 0) / 130) * 0.55
    return light(sky, halo + unit((radius - away) / 1.5) * 0.45, f"{glow} fff0d0")


def clouds(rng: Rng, sky: Array, horizon: int, palette: str, cover: float = 0) -> Array:
    """Add a deck of cloud in perspective, lit from below."""
    far = Y[:horizon] / horizon
    xs = (X - WIDTH / 2) * (0.55 + far**2 * 0.9) + WIDTH / 2
    density = warp(noise(rng, 240, 75, 6), xs, (far * 0.35 + far**3 * 0.65) * 530) + cover
    underside = density - warp(density, X, Y[:horizon] + 5)
    colour = shade(0.75 - density * 0.5 + underside * 0.8, palette)
    deck = mix(sky[:horizon], colour, unit(density * 2.2) * unit((1 - far) * 3) * 0.9)
    return np.vstack([deck, sky[horizon:]])


def stars(rng: Rng, sky: Array, count: int, horizon: float = 2 * HEIGHT) -> Array:
    field = np.zeros((HEIGHT, WIDTH), np.float32)
    where = rng.integers(HEIGHT, size=count), rng.integers(WIDTH, size=count)
    field[where] = 0.3 + rng.random(count) ** 7 * 5
    return light(
        sky, cv2.GaussianBlur(field, (5, 5), 0.65) * unit(1 - Y / horizon), "8090b8 ffffff"
    )


def nebula(rng: Rng, sky: Array, tilt: float, breadth: float, palette: str) -> Array:
    """Add a slanting band of glowing gas, crossed by lanes of dust."""
    gas, dust = noise(rng, 190, 170, 7), noise(rng, 130, 110, 6)
    across = (Y - 220 - (X - WIDTH / 2) * tilt) / breadth
    lanes = 1 - unit(0.45 + dust * 0.7) * np.exp(-((across * 2.2 + dust * 0.5) ** 2)) * 0.85
    return light(sky, np.exp(-((across + gas * 0.25) ** 2)) * (0.75 + gas * 0.25) * lanes, palette)


def aurora(rng: Rng, sky: Array, y: float, tilt: float, palette: str) -> Array:
    """Add a curtain of rays: sharp along its hem and fading upwards."""
    xs = X + (X - WIDTH / 2) * (y - Y) / 1100
    hem = y + (X - WIDTH / 2) * tilt + wave(rng, 230, 2) * 60
    rays = warp(wave(rng, 38, 4), xs, Y * 0)
    up = hem - Y + rays * 5
    glow = np.exp(-np.maximum(up, 0) / (95 + rays * 22) + np.minimum(up, 0) / 11)
    return light(sky, glow * (0.85 + wave(rng, 260, 2) * 0.25 + rays * 0.1), palette)


def _globe(x: float, y: float, radius: float) -> tuple[Array, Array, Array, Array]:
    """Return a sphere's three surface directions and its coverage."""
    across, down = (X - x) / radius, (Y - y) / radius
    out = across**2 + down**2
    return across, down, np.sqrt(unit(1 - out)), unit((1 - out) * radius / 2.5)


def planet(
    rng: Rng, x: float, y: float, radius: float, palette: str, speed: float, *, rings: bool = False
) -> Layer:
    across, down, facing, disc = _globe(x, y, radius)
    along, latitude = across * 0.95 - down * 0.31, across * 0.31 + down * 0.95
    surface = noise(rng, 420, 30, 5) if rings else noise(rng, 110, 70, 6)
    texture = warp(
        surface, 560 + along * 420 / (1 + facing * 0.6), 270 + (latitude - facing * 0.25) * 240
    )
    sunlit = unit(facing * 0.5 - across * 0.62 - down * 0.5 + 0.08)
    picture = shade(sunlit * (0.8 + texture * 0.24), palette)
    if not rings:
        return Layer.cut(picture, disc, speed)
    orbit = np.sqrt(along**2 + (latitude / 0.25) ** 2)
    grooves = warp(wave(rng, 60, 4), orbit * 420, Y * 0)
    ring = unit((orbit - 1.3) * 25) * unit((2.25 - orbit) * 40) * unit(abs(orbit - 1.88) * 30 - 0.6)
    ring *= unit(0.8 + grooves * 0.3) * np.where(latitude < 0, 1 - disc, 1)
    picture = mix(
        picture,
        shade(0.74 + grooves * 0.16 - along * 0.09, palette),
        ring / (ring + disc * (1 - ring) + 1e-4),
    )
    return Layer.cut(picture, disc + ring, speed)


def eclipse(rng: Rng, sky: Array, x: float, y: float, radius: float) -> Array:
    away = distance(x, y) - radius
    streamers = warp(wave(rng, 55, 4), abs(np.arctan2(Y - y, X - x)) * 350, Y * 0)
    corona = np.exp(-abs(away) / (70 + streamers * 16)) * 0.62 + np.exp(-abs(away) / 7) * 0.4
    bead = np.exp(-distance(x + radius * 0.72, y - radius * 0.7) / 17) * 1.5
    return light(sky, corona * unit(away) + bead, "501410 c0581c ffc070 ffffff")


def balloons(fleet: list[tuple[int, int, int, str]], speed: float) -> Layer:
    """Striped hot-air balloons, each given as x, y, radius and palette."""
    picture = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    opacity = stencil(
        box(x + radius * left, y + radius * top, radius * width, radius * height)
        for x, y, radius, _ in fleet
        for left, top, width, height in [
            (-0.11, 1.58, 0.22, 0.17),
            (-0.11, 1.3, 0, 0.3),
            (0.11, 1.3, 0, 0.3),
        ]
    )
    picture[:] = (52, 32, 36)
    for x, y, radius, palette in fleet:
        rows, columns = slice(y - radius, y + int(radius * 1.4)), slice(x - radius, x + radius + 1)
        across, down = (X[:, columns] - x) / radius, (Y[rows] - y) / radius
        girth = (
            np.where(down < 0, np.sqrt(unit(1 - down**2)), 0.58 + 0.42 * np.cos(down * 2)) + 1e-3
        )
        turn = np.arcsin(np.clip(across / girth, -1, 1))
        stripes = shade(0.5 + np.sin(turn * 9) * radius / 12, palette)
        lit = unit(0.5 + np.cos(turn + 0.6) * 0.48 - down * 0.14)
        picture[rows, columns] = stripes * lit[..., None]
        opacity[rows, columns] += unit((girth - abs(across)) * radius)
    return Layer.cut(picture, opacity, speed)


def _depth_below(outline: Array) -> Array:
    """Return each pixel's depth under an outline, leaving out the empty rows above it."""
    depth: Array = Y[max(0, int(outline.min()) - 1) :] - outline.astype(np.float32)
    return depth


def ridge(rng: Rng, y: float, rise: float, palette: str, speed: float) -> Layer:
    """A hill that fades from its crest into the mist of the valley."""
    depth = _depth_below(y + rise * wave(rng, 330, 7))
    mist = (depth * 0.5 + (Y[-len(depth) :] - y) * 0.5) / 110 + 0.12
    return Layer.cut(shade(mist, palette), depth, speed)


def peaks(rng: Rng, y: float, summits: dict[int, int], palette: str, speed: float) -> Layer:
    """Mountains lit from the left, given as heights by x. The palette ends with the sunlit snow."""
    cones = np.stack([height - abs(X - x) * 0.78 for x, height in summits.items()])
    depth = _depth_below(y - np.maximum(cones.max(0), 15) + 13 * wave(rng, 80, 5))
    rows = len(depth)
    crags = noise(rng, 46, 46, 5, rows)
    # Each slope runs on in front of its neighbour, so that the two never meet in a plumb line.
    owner = np.clip(X + np.maximum(depth, 0) * 0.55 + crags * 9, 0, WIDTH - 1).astype(np.intp)
    side = X - np.array(list(summits), np.float32)[cones.argmax(0)[0]][owner]
    # Gullies fan out from each summit, as they do on a real face.
    fan = X - side + side * 170 / (np.maximum(depth, 0) + abs(side) * 0.78 + 60)
    rock = abs(warp(noise(rng, 55, 150, 5, rows), fan + crags * 7, Y[:rows]))
    relief = cv2.Sobel(rock + crags * 0.25, -1, 1, 0)
    sunlit = unit(0.5 - (side + crags * 16 + np.sin(depth / 24) * 12) / 5)
    tone = 0.36 + sunlit * 0.44 + np.clip(relief * 0.55, -0.26, 0.22)
    tone *= unit((y + 35 - Y[-rows:]) / 150 + crags * 0.08)
    return Layer.cut(shade(tone, palette), depth, speed)


def dune(rng: Rng, y: float, rise: float, palette: str, speed: float) -> Layer:
    """A row of dunes, each with a winding crest between its lit side and its shadow."""
    phase = X / (rise * 8.5) + rng.random() + wave(rng, 500, 1) * 0.22
    depth = _depth_below(y - rise * (1 - abs(np.sin(phase * np.pi))) ** 0.9 * 1.5)
    below = np.maximum(Y[-len(depth) :] - (y - rise * 1.5), 0) / rise
    along = phase - np.floor(phase + 0.5)
    crest = np.sin(below * 2.6) * 0.05 + below**2 * 0.035
    shadow = unit((along - crest) * rise * 6) * np.sin(unit((0.5 - along) * 2.8) * np.pi / 2) ** 2
    grain = noise(rng, 70, 30, 2, len(depth))
    ripples = np.sin(depth * 55 / rise + X * 0.1 + grain * 5) * (rise / 3200)
    tone = (0.98 - below * 0.13 + np.sin(along * 2 * np.pi) * 0.07 + ripples) * (1 - shadow * 0.78)
    return Layer.cut(shade(tone, palette), depth, speed)


def mesas(
    rng: Rng, y: float, tables: list[tuple[int, int, int]], palette: str, speed: float
) -> Layer:
    """Flat-topped rocks on slopes of scree, each given as x, half its width and its height."""
    rough, height = wave(rng, 26, 3), wave(rng, 200, 5) * 5
    for x, half, top in tables:
        out = abs(X - x) - half + rough * 4
        cliff = unit(-out / 9) * 0.55 + np.exp(-np.maximum(out, 0) / (top * 0.55)) * 0.45
        height = np.maximum(height, cliff * top + rough * 2)
    depth = _depth_below(y - height)
    texture = noise(rng, 14, 150, 3, len(depth)) + noise(rng, 500, 9, 2, len(depth))
    tone = 1 - (y - Y[-len(depth) :]) / height.max() + texture * 0.07
    return Layer.cut(shade(tone * 0.8, palette), depth, speed)


def pines(rng: Rng, y: float, size: float, count: int, palette: str, speed: float) -> Layer:
    """A wooded slope that fades downwards through the palette."""
    ground = y + wave(rng, 420, 3) * 24
    trees = []
    for x in rng.integers(WIDTH, size=count):
        height = size * rng.uniform(0.5, 1.15)
        down = np.linspace(0, 1, 2 * int(6 + height / 14))
        notch = np.resize([1, 0.38], len(down))
        left, right = down * notch * height * 0.21 * rng.uniform(0.7, 1.2, (2, len(down)))
        ys = ground[0, x] + 6 - height * (1 - down + (1 - notch) * 2.2 / len(down))
        trees.append(np.c_[np.r_[x - left, (x + right)[::-1]], np.r_[ys, ys[::-1]]])
    opacity = np.maximum(stencil(trees), Y - ground)
    return Layer.cut(shade((Y - y + size * 0.6) / (size + 60), palette), opacity, speed)


def skyline(rng: Rng, y: float, rise: float, palette: str, lamps: float, speed: float) -> Layer:
    """A row of towers, tallest downtown, with the share `lamps` of their windows lit."""
    walls, windows = [box(0, y, WIDTH, HEIGHT)], []
    x, downtown = 0, rng.uniform(400, 720)
    pitch = 5 + int(speed * 2)
    while x < WIDTH:
        width = int(rng.integers(4, 9)) * pitch + 3
        top = y - int(rise * rng.uniform(0.35, 1) * (0.4 + np.exp(-(((x - downtown) / 260) ** 2))))
        walls += [box(x, top, width, HEIGHT), box(x + width * 0.2, top - 7, width * 0.6, 8)]
        if y - top > rise * 0.85:
            middle = x + width / 2
            walls.append(
                [(middle - 3, top), (middle, top - rng.uniform(25, 60)), (middle + 3, top)]
            )
        for floor in range(int(top) + 6, min(HEIGHT, int(y) + 50), pitch + 2):
            lit = rng.random(width // pitch) < lamps * rng.uniform(0.1, 2)
            windows += [(floor, x + 3 + int(bay) * pitch) for bay in np.flatnonzero(lit)]
        x += width + int(rng.integers(-2, 9))
    glow = np.zeros((HEIGHT, WIDTH), np.float32)
    for row, column in windows:
        glow[row : row + pitch // 2, column : column + pitch - 3] = rng.uniform(0.3, 1)
    picture = shade((Y - y + rise) / (rise + 40), palette)
    picture = light(picture, glow + cv2.blur(glow, (9, 9)) * 0.5, "70452a e8a04c ffe9b8")
    return Layer.cut(picture, stencil(walls), speed)


def water(
    rng: Rng, scene: Array, y: int, tint: str, swell: float, sun_x: float | None = None
) -> Array:
    """Flood a picture below `y`, mirroring what stands above, with glitter under any sun."""
    down = Y[: HEIGHT - y]
    near = down / len(down)
    # Waves shrink towards the horizon.
    waves = warp(
        noise(rng, 46, 7, 3), (X - WIDTH / 2) / (0.35 + near * 1.3) + WIDTH / 2, near**0.55 * 530
    )
    xs, ys = X + waves * swell * (0.4 + near), y - 1 - down + waves * swell * (0.2 + near * 2)
    sea = warp(scene[:y], xs, ys)
    body = shade(near * 0.8 + 0.1 + waves * 0.16, tint)
    sea = mix(sea, body, 0.2 + swell / 40 + near * 0.25 + waves * swell / 90)
    if sun_x is not None:
        path = np.exp(-(((X - sun_x) / (38 + near * 130)) ** 2))
        sea = light(sea, path * (0.18 + unit(waves * 1.7 + path - 0.9)), "8a5a30 ffe6b0")
    return np.vstack([scene[:y], sea])


def sailboat(x: float, y: float, size: float, palette: str, speed: float) -> Layer:
    shapes = [
        [(0, -0.1), (0, -1), (0.2, -0.66), (0.34, -0.36), (0.42, -0.12)],
        [(-0.03, -0.88), (-0.04, -0.11), (-0.4, -0.1), (-0.27, -0.48)],
        [(-0.46, -0.075), (0.46, -0.06), (0.38, 0.02), (-0.33, 0.02)],
    ]
    boat = stencil(np.array(shape) * size + (x, y) for shape in shapes)
    mirrored = warp(boat, X + np.sin(Y * 0.9) * 2.5, y - (Y - y) * 1.7) * (y < Y) * (y + size > Y)
    return Layer.cut(shade((Y - y + size) / size, palette), boat + mirrored * 0.3, speed)


def lighthouse(rng: Rng, x: float, y: float, palette: str, speed: float) -> Layer:
    """A tower on a headland that runs off to the right, its lamp 130 pixels above `y`."""
    ground = y + unit((x - 45 - X) / 260) ** 0.75 * 260
    ground += wave(rng, 45, 5) * (5 + unit((x - 30 - X) / 60) * 17)
    tower = [
        [(x - 17, y + 20), (x - 10, y - 120), (x + 10, y - 120), (x + 17, y + 20)],
        box(x - 16, y - 122, 32, 5),
        [(x - 13, y - 139), (x, y - 153), (x + 13, y - 139)],
        box(x - 9, y - 140, 1, 20),
        box(x + 8, y - 140, 1, 20),
        [(x, y + 20), (x, y - 22), (x + 42, y - 38), (x + 70, y - 20), (x + 70, y + 20)],
    ]
    return Layer.cut(shade(Y / HEIGHT, palette), np.maximum(stencil(tower), Y - ground), speed)
