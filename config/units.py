"""The units that quantities and durations are given in. Their names are in CLDR and in the
language files."""

from fractions import Fraction
from typing import NamedTuple


class Unit(NamedTuple):
    cldr: str = ""
    system: str = ""
    """Units of one system convert exactly, and may make a compound measure: '7 lb 8 oz'."""
    size: Fraction = Fraction(1)


TIME = "time"

# By CLDR's category and our system: its name, our symbol if that differs, and its size.
_TABLE = {
    # In minutes. A year has 365.25 days, and a month is a twelfth of it.
    ("duration", TIME): """millisecond:ms=1/60000 second:s=1/60 minute:min=1 hour:h=60 day=1440
        week=10080 month=43830 year=525960""",
    ("mass", "grams"): """microgram:µg=1e-6 milligram:mg=1e-3 gram:g=1 kilogram:kg=1e3
        tonne:t=1e6""",
    ("mass", "ounces"): "ounce:oz=1 pound:lb=16 stone:st=224",
    ("volume", "litres"): """milliliter:ml=1 centiliter:cl=10 deciliter:dl=100 liter:l=1e3
        cubic-centimeter:cm3=1 cubic-meter:m3=1e6""",
    ("volume", "spoons"): """teaspoon:tsp=1 tablespoon:tbsp=3 fluid-ounce:floz=6 cup=48 pint=96
        quart=192 gallon=768""",
    ("volume", ""): "pinch drop cubic-foot:ft3 cubic-inch:in3",
    ("length", "metres"): """nanometer:nm=1e-9 micrometer:µm=1e-6 millimeter:mm=1e-3
        centimeter:cm=1e-2 meter:m=1 kilometer:km=1e3""",
    ("length", "inches"): "inch:in=1 foot:ft=12 yard:yd=36 mile:mi=63360",
    ("area", ""): """square-centimeter:cm2 square-meter:m2 square-kilometer:km2 square-inch:in2
        square-foot:ft2 square-mile:mi2 hectare:ha acre""",
    ("digital", "bytes"): "kilobyte:kB=1 megabyte:MB=1e3 gigabyte:GB=1e6 terabyte:TB=1e9",
    ("digital", "bits"): "kilobit:kbit=1 megabit:Mbit=1e3 gigabit:Gbit=1e6",
    ("energy", ""): "kilocalorie:kcal kilojoule:kJ kilowatt-hour:kWh",
    ("power", "watts"): "milliwatt:mW=1e-3 watt:W=1 kilowatt:kW=1e3 megawatt:MW=1e6",
    ("power", ""): "horsepower:hp",
    ("electric", ""): "volt:V milliampere:mA",
    ("torque", ""): "newton-meter:Nm",
    ("frequency", "hertz"): "hertz:Hz=1 kilohertz:kHz=1e3 megahertz:MHz=1e6 gigahertz:GHz=1e9",
    ("speed", ""): "kilometer-per-hour:km/h meter-per-second:m/s mile-per-hour:mph",
    ("temperature", ""): "celsius:°C fahrenheit:°F",
    ("concentr", ""): "percent:%",
    ("", ""): "mAh Wh Mbit/s Gbit/s",
}

UNITS = {
    name.rpartition(":")[2]: Unit(
        category and f"{category}-{name.partition(':')[0]}", system, Fraction(size or 1)
    )
    for (category, system), units in _TABLE.items()
    for name, _, size in (unit.partition("=") for unit in units.split())
}
"""By symbol."""


def ratio(unit: str, other: str) -> Fraction | None:
    """How many of the other make one of the unit, if they are of one system."""
    if unit == other:
        return Fraction(1)
    one, two = UNITS.get(unit, Unit()), UNITS.get(other, Unit())
    return one.size / two.size if one.system and one.system == two.system else None
