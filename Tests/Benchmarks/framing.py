"""How often the journey's viewfinder turns green, rightly and wrongly, and what one search costs."""
import dataclasses
import statistics

from support import framing, phone
from support.chromium import chromium

SURFACES = {"plain, wood, cloth": phone.TUNING.surfaces, "stone, tiles, papers": phone.HELD_OUT.surfaces}


def main() -> None:
    with chromium() as driver:
        for name, surfaces in SURFACES.items():
            conditions = dataclasses.replace(framing.AIMED, surfaces=surfaces)
            looks = list(framing.looks(driver, range(1000, 1200), conditions))
            for is_in_guide, label in ((True, "all corners in"), (False, "a corner outside")):
                greens = [look.is_green for look in looks if look.is_in_guide == is_in_guide]
                print(f"{name}; {label}: green in {sum(greens)} of {len(greens)}")
            print(f"{name}: {statistics.median(look.milliseconds for look in looks):.1f} ms a search")


if __name__ == "__main__":
    main()
