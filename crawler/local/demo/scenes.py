"""The demo's shots. Each function paints one, as layers from back to front."""

import numpy as np

from crawler.local.demo import scenery
from crawler.local.demo.paint import Layer, Rng, X, Y, distance, flatten, light


def misty_ridges(rng: Rng) -> list[Layer]:
    air = scenery.gradient("4a4a8c a8709c f09c90 ffcf9c", 290)
    air = scenery.sun(
        scenery.clouds(rng, air, 250, "7a5a92 e08c98 ffd0a8"), 700, 212, 34, "281808 604018"
    )
    return [
        Layer.backdrop(air),
        scenery.ridge(rng, 262, 42, "d88c98 fcc0a4", 0.34),
        scenery.ridge(rng, 320, 48, "9c6490 eca4a0", 0.5),
        scenery.ridge(rng, 385, 52, "5c447c c0849c", 1),
        scenery.ridge(rng, 450, 44, "302858 78588c", 1.5),
        scenery.pines(rng, 530, 80, 90, "1c1838 100e24", 2),
    ]


def alpine_lake(rng: Rng) -> list[Layer]:
    air = scenery.clouds(
        rng, scenery.gradient("14509c 4c98d4 c8e8f0", 340), 300, "a0bcdc ffffff", -0.15
    )
    summits = {130: 150, 330: 205, 560: 275, 790: 190, 1010: 165}
    shore = [
        Layer.backdrop(air),
        scenery.peaks(rng, 345, summits, "3c6c90 2c4878 6c8cc0 d8d8e4 fffaf0", 0),
        scenery.pines(rng, 350, 36, 330, "1c5048 0c2c30", 0),
    ]
    return [Layer.backdrop(scenery.water(rng, flatten(shore), 372, "38a8b0 084860", 3), 1)]


def golden_forest(rng: Rng) -> list[Layer]:
    air = scenery.sun(scenery.gradient("88b8a0 e8e0a0 fff0b8", 260), 360, 120, 30, "181400 383010")
    return [
        Layer.backdrop(air),
        scenery.ridge(rng, 195, 50, "b0c494 f0e8ac", 0.34),
        scenery.pines(rng, 290, 48, 210, "80a880 d8dca0", 0.5),
        scenery.pines(rng, 375, 85, 110, "44806c a8c48c", 1),
        scenery.pines(rng, 470, 135, 55, "1c5450 5c9070", 1.5),
        scenery.pines(rng, 570, 270, 17, "0c2c30 06181c", 2.5),
    ]


def alpenglow(rng: Rng) -> list[Layer]:
    air = scenery.stars(rng, scenery.gradient("0c1440 2c3878 8868a0 e89ca0", 460), 400, 330)
    summits = {200: 190, 430: 250, 660: 385, 930: 215}
    return [
        Layer.backdrop(air),
        scenery.peaks(rng, 470, summits, "585490 242858 585ca0 f0806c ffd8a8", 0.5),
        scenery.ridge(rng, 490, 34, "181c48 383870", 1.5),
    ]


def amber_dunes(rng: Rng) -> list[Layer]:
    air = scenery.clouds(
        rng, scenery.gradient("1c7898 70b8bc f8e4bc", 250), 220, "e0dcc8 fff8e8", -0.25
    )
    return [
        Layer.backdrop(air),
        scenery.dune(rng, 250, 24, "b08878 d8a07c f8d4a0", 0.5),
        scenery.dune(rng, 315, 46, "885450 d08450 fcc478", 1),
        scenery.dune(rng, 410, 76, "582c34 c06430 fcb058", 1.5),
        scenery.dune(rng, 550, 122, "381828 a84820 fca040", 2),
    ]


def red_mesas(rng: Rng) -> list[Layer]:
    air = scenery.gradient("381850 a83050 f06838 ffc060", 410)
    air = scenery.clouds(
        rng, scenery.sun(air, 560, 345, 48, "301800 704010"), 350, "481c48 c84048 ffa050"
    )
    far = [(190, 60, 80), (700, 26, 66), (1000, 70, 90)]
    near = [(300, 72, 235), (425, 15, 190), (850, 50, 185)]
    return [
        Layer.backdrop(air),
        scenery.mesas(rng, 410, far, "b04848 e8784c", 0.5),
        scenery.mesas(rng, 465, near, "401428 601c30 8c3034", 1),
        scenery.ridge(rng, 505, 20, "200c1c 301020", 2),
    ]


def desert_stars(rng: Rng) -> list[Layer]:
    air = scenery.nebula(
        rng, scenery.gradient("040618 0c1840 305078", 430), -0.42, 115, "282050 886080 f0d0b0"
    )
    return [
        Layer.backdrop(scenery.stars(rng, air, 4000), 0.5),
        scenery.dune(rng, 440, 38, "101838 283c68 6080b0", 1),
        scenery.dune(rng, 545, 84, "060a20 182850 5878b0", 2),
    ]


def sun_glitter(rng: Rng) -> list[Layer]:
    air = scenery.sun(
        scenery.gradient("204868 7c7c88 f09858 ffb850", 310), 620, 268, 36, "381800 784810"
    )
    air = scenery.clouds(rng, air, 280, "404060 c07060 ffc878")
    return [
        Layer.backdrop(scenery.water(rng, air, 310, "8c5c50 204058 0c2038", 14, 620), 0.5),
        scenery.sailboat(370, 385, 120, "38242c 181420", 1),
    ]


def lagoon(rng: Rng) -> list[Layer]:
    air = scenery.clouds(
        rng, scenery.gradient("1874d0 60b8f0 d8f4f8", 240), 236, "a8c8e8 ffffff ffffff"
    )
    islands = scenery.peaks(rng, 250, {190: 95, 290: 60, 930: 55}, "58a0a8 287078 489878 a0c880", 0)
    coast = flatten([Layer.backdrop(air), islands])
    return [
        Layer.backdrop(scenery.water(rng, coast, 236, "0858a0 08a8c0 30e0c8 a8f8d8", 18), 0.5),
        scenery.sailboat(700, 410, 215, "ffffff ffffff ffffff fff0e0 f0e0d0 e85838", 1.5),
    ]


def night_beacon(rng: Rng) -> list[Layer]:
    air = scenery.stars(rng, scenery.gradient("061028 143860 4888a0", 370), 900, 420)
    air = scenery.clouds(rng, air, 350, "0c1c38 305878 80a8b8", -0.1)
    sea = scenery.water(rng, air, 370, "204c68 06142c", 11)
    reach = abs(X - 790) + 12
    beam = np.exp(-(((Y - 180) / reach * 9) ** 2) - reach / 480)
    sea = light(sea, beam * 0.9 + np.exp(-distance(790, 180) / 24), "786030 ffe8a0")
    return [Layer.backdrop(sea, 1), scenery.lighthouse(rng, 790, 310, "182840 0c1428 040812", 1)]


def ringed_planet(rng: Rng) -> list[Layer]:
    space = scenery.stars(rng, scenery.gradient("04040e 0c0c24 1c1438"), 2200)
    return [
        Layer.backdrop(space),
        scenery.planet(rng, 570, 270, 175, "080610 583038 c08050 f0cc90 fff8e0", 1, rings=True),
    ]


def violet_nebula(rng: Rng) -> list[Layer]:
    space = scenery.nebula(
        rng, scenery.gradient("08041c 140830"), 0.3, 240, "301060 a02880 f87878 ffe0b0"
    )
    return [
        Layer.backdrop(scenery.stars(rng, space, 2600), 0.5),
        scenery.planet(rng, 800, 400, 210, "040618 0c2860 1878b0 68d0d0 ffffff", 1.5),
    ]


def total_eclipse(rng: Rng) -> list[Layer]:
    air = scenery.stars(rng, scenery.gradient("080408 140810 301014 b04820", 520), 350)
    return [
        Layer.backdrop(scenery.eclipse(rng, air, 520, 215, 100), 0.5),
        scenery.ridge(rng, 490, 36, "200a10 0c0408", 1.5),
    ]


def green_aurora(rng: Rng) -> list[Layer]:
    air = scenery.stars(rng, scenery.gradient("040a20 08203c 104858"), 1500)
    air = scenery.aurora(rng, air, 170, 0.14, "180c38 104858 20a878")
    return [
        Layer.backdrop(scenery.aurora(rng, air, 300, -0.16, "101030 087050 30d078 b0ffb0"), 0.5),
        scenery.pines(rng, 470, 62, 170, "0c3040 185058", 1),
        scenery.pines(rng, 555, 210, 26, "04101c 020810", 2),
    ]


def winter_morning(rng: Rng) -> list[Layer]:
    air = scenery.sun(scenery.gradient("88a8dc d8c8e4 ffdcd0", 300), 330, 225, 26, "181008 302010")
    return [
        Layer.backdrop(air),
        scenery.peaks(
            rng, 350, {620: 150, 810: 220, 1020: 150}, "d8d0e8 98a0d0 c8c0e0 fff0e8", 0.5
        ),
        scenery.pines(rng, 400, 70, 110, "6878b0 d0d0ec", 1),
        scenery.dune(rng, 530, 90, "7c90d0 c8d0f0 fff8f4", 2),
    ]


def fjord_lights(rng: Rng) -> list[Layer]:
    air = scenery.stars(rng, scenery.gradient("0c0628 281458 583078", 350), 1300)
    air = scenery.aurora(rng, air, 185, 0.08, "300830 902070 d060a0 90f0d0")
    summits = {110: 200, 300: 125, 760: 95, 960: 190}
    shore = [
        Layer.backdrop(air),
        scenery.peaks(rng, 350, summits, "140c30 201850 584890 c0a0d8", 0),
    ]
    return [Layer.backdrop(scenery.water(rng, flatten(shore), 350, "301860 080420", 4), 1)]


def balloons_at_dawn(rng: Rng) -> list[Layer]:
    air = scenery.clouds(
        rng, scenery.gradient("5898c0 b8d0d0 ffe0b0", 420), 380, "d0b8b8 fff4dc", -0.1
    )
    far = [
        (230, 250, 24, "3878b8 f8f0e0"),
        (520, 130, 17, "e85878 ffd8c0"),
        (940, 270, 20, "28a090 fff0c0"),
    ]
    near = [(720, 160, 88, "e83828 ffd870"), (390, 220, 44, "f89020 fff4e0")]
    return [
        Layer.backdrop(air),
        scenery.skyline(rng, 470, 120, "a8a8b8 f8d8b4", 0, 0.5),
        scenery.balloons(far + near, 1),
        scenery.skyline(rng, 550, 130, "505878 a08c98", 0.02, 1.5),
    ]


def neon_dusk(rng: Rng) -> list[Layer]:
    air = scenery.sun(
        scenery.gradient("301860 a02878 f85868 ffa860", 400), 340, 215, 92, "300c00 703808"
    )
    return [
        Layer.backdrop(air),
        scenery.skyline(rng, 410, 190, "a03878 e86878", 0, 0.5),
        scenery.skyline(rng, 480, 230, "502060 983070", 0.1, 1),
        scenery.skyline(rng, 560, 220, "180c30 301448", 0.22, 2),
    ]


def harbour_night(rng: Rng) -> list[Layer]:
    air = scenery.stars(rng, scenery.gradient("040c24 0c3058 28789c", 350), 600, 300)
    town = [
        Layer.backdrop(scenery.sun(air, 900, 95, 22, "081420 183048")),
        scenery.skyline(rng, 340, 200, "143458 286488", 0.12, 0),
        scenery.skyline(rng, 352, 170, "08142c 142444", 0.45, 0.5),
    ]
    return [Layer.backdrop(scenery.water(rng, flatten(town), 356, "0c2c50 040c20", 6), 1)]
