"""Units of measurement and currencies, and whether two amounts are the same."""

from collections.abc import Iterable

# Each unit's dimension, and its size in that dimension's first unit.
_SIZES: dict[str, dict[str, float]] = {
    "length": {
        **{"m": 1, "nm": 1e-9, "µm": 1e-6, "mm": 1e-3, "cm": 0.01, "km": 1000},
        **{"in": 0.0254, "ft": 0.3048, "yd": 0.9144, "mi": 1609.344},
    },
    "mass": {"g": 1, "µg": 1e-6, "mg": 1e-3, "kg": 1000, "t": 1e6, "oz": 28.35, "lb": 453.59},
    "volume": {"l": 1, "ml": 1e-3, "cl": 0.01, "dl": 0.1, "gal": 3.785},
    "area": {"m²": 1, "cm²": 1e-4, "km²": 1e6, "ha": 1e4, "acre": 4046.86},
    "speed": {"km/h": 1, "m/s": 3.6, "mph": 1.609344},
    "pressure": {"Pa": 1, "hPa": 100, "kPa": 1000, "MPa": 1e6, "mbar": 100, "bar": 1e5, "psi": 6894.76},
    "torque": {"Nm": 1, "lb-ft": 1.35582},
    "power": {"W": 1, "mW": 1e-3, "kW": 1000, "MW": 1e6, "GW": 1e9, "hp": 745.7},
    "energy": {"Wh": 1, "kWh": 1000, "MWh": 1e6},
    "voltage": {"V": 1, "mV": 1e-3, "kV": 1000},
    "current": {"A": 1, "mA": 1e-3},
    "frequency": {"Hz": 1, "kHz": 1000, "MHz": 1e6, "GHz": 1e9},
    "data": {"KB": 1, "MB": 1000, "GB": 1e6, "TB": 1e9},
    "time": {
        **{"second": 1, "ms": 1e-3, "minute": 60, "hour": 3600},
        **{"day": 86400, "week": 604800, "month": 2629800, "year": 31557600},
    },
    "temperature": {"°C": 1, "°F": 5 / 9},
    **{name: {name: 1} for name in ("%", "‰", "USD", "EUR", "GBP", "CZK", "PLN", "CHF")},
}
_UNITS = {unit: (dimension, size) for dimension, sizes in _SIZES.items() for unit, size in sizes.items()}
_WORDS_ELSEWHERE = {"in", "mi", "ha", "second", "minute", "hour", "day", "week", "month", "year", "acre"}
_FREEZING_FAHRENHEIT = 32
# A conversion is rounded: "100 miles" may become "160 km" or "150 km".
_ROUNDING = 0.08

SYMBOLS = {unit: unit for unit in _UNITS if unit not in _WORDS_ELSEWHERE} | {
    **{"$": "USD", "€": "EUR", "£": "GBP", "Kč": "CZK", "zł": "PLN", "％": "%", "℃": "°C", "℉": "°F"},
    **{"° C": "°C", "° F": "°F", "ºC": "°C", "ºF": "°F", "°С": "°C", "μm": "µm", "μg": "µg", "mcg": "µg"},
    **{"m2": "m²", "cm2": "cm²", "km2": "km²", "kph": "km/h", "kmh": "km/h", "km/hod": "km/h", "mi/h": "mph"},
    **{"L": "l", "mL": "ml", "lbs": "lb", "kB": "KB", "min": "minute", "h": "hour", "N·m": "Nm", "N.m": "Nm"},
    **{"ft-lb": "lb-ft", "ft-lbs": "lb-ft", "lb.ft": "lb-ft", "lb ft": "lb-ft", "lbf ft": "lb-ft"},
}
# The length in a speed or an area is often all that is recognised of it: "miles per hour", "square km".
_PARTS = {"km/h": "km", "mph": "mi", "m/s": "m", "m²": "m", "cm²": "cm", "km²": "km", "lb-ft": "lb"}


def same_unit(first: Iterable[str], second: Iterable[str]) -> bool:
    """Whether two words can mean the same unit. Each is given as all it can mean: "pound" means two."""
    return any(
        one in (other, _PARTS.get(other)) or _PARTS.get(one) == other for one in first for other in second
    )


def converts(value: float, units: Iterable[str], other_value: float, other_units: Iterable[str]) -> bool:
    """Whether two amounts in different units are equal but for rounding."""
    pairs = [(one, other) for one in units for other in other_units if not same_unit([one], [other])]
    return any(_converts(value, one, other_value, other) for one, other in pairs)


def _converts(value: float, unit: str, other_value: float, other_unit: str) -> bool:
    if _UNITS[unit][0] != _UNITS[other_unit][0]:
        unit, other_unit = _PARTS.get(unit, unit), _PARTS.get(other_unit, other_unit)
    (dimension, size), (other_dimension, other_size) = _UNITS[unit], _UNITS[other_unit]
    if dimension != other_dimension:
        return False
    if dimension == "temperature":
        fahrenheit, celsius = (value, other_value) if unit == "°F" else (other_value, value)
        return abs(abs(fahrenheit - _FREEZING_FAHRENHEIT) * 5 / 9 - celsius) <= 1 + 0.03 * celsius
    first, second = value * size, other_value * other_size
    if {unit, other_unit}.isdisjoint(
        ("in", "ft", "yd", "mi", "oz", "lb", "gal", "acre", "mph", "psi", "lb-ft", "hp")
    ):
        return abs(first - second) <= 0.03 * first
    # Small amounts are rounded to whole units: "3 miles" are "5 km", "10 feet" are "3 m".
    return abs(first - second) <= max(
        _ROUNDING * first, min(0.5 * max(size, other_size), 0.25 * max(first, second))
    )
