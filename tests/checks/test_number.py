from functools import partial

import pytest
from babel.numbers import format_compact_decimal
from hypothesis import given
from hypothesis import strategies as st

from mtqa_plugin.checks.base import Context
from mtqa_plugin.checks.number import Numbers
from mtqa_plugin.segment import Segment

check = partial(Numbers().find, context=Context())
SOUND = [
    ("sk", "We meet at 7:30.", "Stretneme sa o pol ôsmej."),
    ("sk", "It leaves at 6:45.", "Odchádza o trištvrte na sedem."),
    ("de", "We start at 8:30.", "Wir beginnen um halb neun."),
    ("sk", "Support is available 24/7.", "Podpora je k dispozícii nepretržite."),
    ("sk", "Add 1 1/2 cups.", "Pridajte 1,5 šálky."),
    ("sk", "He is 5'11\" tall.", "Meria 180 cm."),
    ("sk", "He is 5'11\" tall.", "Meria 5 stôp a 11 palcov."),
    ("de", "Only $5.", "Nur 5,– $."),
    ("fi", "It has 25 seats.", "Siinä on kaksikymmentäviisi paikkaa."),
    ("ja", "It came out in 2023.", "令和5年に発売されました。"),
    ("ja", "Get 30% off.", "3割引になります。"),
    ("cs", "Due on June 5 or July 6.", "Splatné 5. června nebo 6. července."),
    ("sk", "Two of the three are left.", "Z troch zostali dvaja."),
    ("sk", "It emits CO2 and spreads COVID-19.", "Vypúšťa CO₂ a šíri COVID."),
    ("sk", "It weighs 1,500.25 kg.", "Váži 1 500,25 kg."),
    ("sk", "It weighs 1,500 kg.", "Váži 1\u00a0500 kg."),
    ("de", "It costs $1,234,567.80.", "Es kostet 1.234.567,80 $."),
    ("de-CH", "It costs 1,234.50.", "Es kostet 1’234.50."),
    ("es-MX", "We sold 1,500 units.", "Vendimos 1,500 unidades."),
    ("sk", "Install version 3.5 or 2.10.1.", "Nainštalujte verziu 3.5 alebo 2.10.1."),
    ("sk", "Use .5 mm wire.", "Použite 0,5 mm drôt."),
    ("sk", "Due on March 12, 2024.", "Splatné 12. 3. 2024."),
    ("sk", "Due on 03/12/2024.", "Splatné 12. marca 2024."),
    ("de", "Due on 2024-03-12.", "Fällig am 12.03.2024."),
    ("de", "Due on March 5, 2024.", "Fällig am 5.3.2024."),
    ("de", "Due on 3/5/24.", "Fällig am 5.3.24."),
    ("sk", "Due on 3/12/24.", "Splatné 12. 3. 2024."),
    ("it", "Due on 03/12/2024.", "Scade il 12 marzo 2024."),
    ("ja", "Due on March 12, 2024.", "期限は２０２４年３月１２日です。"),
    ("sk", "We open at 5:30 p.m.", "Otvárame o 17.30 h."),
    ("sk", "We open at 5 pm.", "Otvárame o piatej popoludní."),
    ("sk", "Open 9am-5pm.", "Otvorené 9:00 – 17:00."),
    ("fr", "We open at 5:30 PM.", "Nous ouvrons à 17 h 30."),
    ("de", "At five o'clock.", "Um 17 Uhr."),
    ("sk", "It left at 1200 GMT.", "Odišiel o 12:00 GMT."),
    ("sk", "Wait 25 minutes.", "Počkajte dvadsaťpäť minút."),
    ("sk", "Wait twenty-five minutes.", "Počkajte 25 minút."),
    ("sk", "A 5-year warranty.", "Päťročná záruka."),
    ("sk", "We have 350 pumps.", "Máme tristopäťdesiat čerpadiel."),
    ("sk", "We have 2,000 pumps.", "Máme dvetisíc čerpadiel."),
    ("de", "Wait 25 minutes.", "Warten Sie fünfundzwanzig Minuten."),
    ("fr", "She is 97.", "Elle a quatre-vingt-dix-sept ans."),
    ("pl", "A 42-year-old mechanic.", "Czterdziestodwuletni mechanik."),
    ("sr", "Wait 5 minutes.", "Сачекајте пет минута."),
    ("zh", "Wait 35 minutes.", "请等三十五分钟。"),
    ("fi", "Wait 5 minutes.", "Odota viisi minuuttia."),
    ("sk", "Wait 1 minute.", "Počkajte minútu."),
    ("sk", "It cost $2.5bn.", "Stálo to 2,5 miliardy dolárov."),
    ("sk", "From 5 to 10 million.", "Od 5 miliónov do 10 miliónov."),
    ("es", "It cost 2.8 billion.", "Costó 2800 millones."),
    ("ko", "He has 142 million fans.", "팬이 1억 4천 2백만 명이다."),
    ("zh", "Over 5.5 million left.", "550多万人离开了。"),
    ("zh", "It was 54.0 (51.5, 56.5) or 1,200.", "为 54.0 (51.5，56.5) 或 1，200。"),
    ("sk", "The Covid-19 hotline.", "Linka pre koronavírus."),
    ("cs", "It is 31 miles away.", "Je to 31 mil daleko."),
    ("sk", "It is 80 degrees.", "Je 27 stupňov."),
    ("hi", "Some 1.5 million people.", "लगभग 15 लाख लोग।"),
    ("it", "Some 5,000,000 people.", "Circa 5 milioni di persone."),
    ("ar", "Press 25 times.", "اضغط ٢٥ مرة."),
    ("sk", "In the 1990s.", "V 90. rokoch 20. storočia."),
    ("fr", "In the 19th century.", "Au XIXe siècle."),
    ("sk", "The 2018-19 season.", "Sezóna 2018/2019."),
    ("sk", "Add 1/2 cup.", "Pridajte pol šálky."),
    ("sk", "Add 1½ cups.", "Pridajte 1,5 šálky."),
    ("sk", "Drive 5 miles.", "Choďte 8 km."),
    ("sk", "Drive 5 miles.", "Choďte 5 míľ (8 km)."),
    ("sk", "About a mile away.", "Asi 1,5 kilometra odtiaľ."),
    ("sk", "Heat to 350 °F.", "Zohrejte na 175 °C."),
    ("ru", "It is 5 km at 50 km/h.", "Это 5 км при 50 км/ч."),
    ("sk", "Up by 50%.", "Nárast o 50 percent."),
    ("sk", "Store at -5 °C.", "Skladujte pri −5 °C."),
    ("sk", "Store at -5 °C.", "Skladujte pri 5 °C pod nulou."),
    ("sk", "Streaming in 4K over 802.11b.", "Streamovanie v 4K cez 802.11b."),
    ("sk", "Call +421 2 1234 5678.", "Volajte +421 2 1234 5678."),
    ("sk", "Call 0800 555 111.", "Volajte 0800555111."),
    ("sk", "See https://example.com/en/12 for {0}.", "Pozri https://example.com/sk/34 pre {0}."),
]
FAULTY = [
    ("sk", "Set it to 10 bar.", "Nastavte 16 bar.", "number-changed", "16 bar"),
    ("sk", "It weighs 1,500 kg.", "Váži 1,500 kg.", "number-separator", "1,500 kg"),
    ("de", "It weighs 2.125 kg.", "Es wiegt 2.125 kg.", "number-separator", "2.125 kg"),
    ("sk", "Use 3.5 mm.", "Použite 35 mm.", "number-changed", "35 mm"),
    ("sk", "Use 3.5 mm.", "Použite 5,3 mm.", "number-changed", "5,3 mm"),
    ("sk", "Use 5 mm.", "Použite 5 cm.", "number-changed", "5 cm"),
    ("sk", "Drive 5 miles.", "Choďte 5 kilometrov.", "number-changed", "5 kilometrov"),
    ("sk", "Heat to 90 °F.", "Zohrejte na 90 °C.", "number-changed", "90 °C"),
    ("sk", "Wait 3 days.", "Počkajte 3 týždne.", "number-changed", "3 týždne"),
    ("sk", "It costs $20.", "Stojí 20 €.", "number-changed", "20 €"),
    ("sk", "Up by 50%.", "Nárast o 50.", "number-changed", "50"),
    ("sk", "Store at -5 °C.", "Skladujte pri 5 °C.", "number-changed", "5 °C"),
    ("sk", "It cost 2 billion.", "Stálo to 2 bilióny.", "number-changed", "2 bilióny"),
    ("ko", "Some 20.4 million.", "약 204만 명.", "number-changed", "204만"),
    ("sk", "We open at 5 a.m.", "Otvárame o 17:00.", "number-changed", "17:00"),
    ("sk", "Due on March 12, 2024.", "Splatné 12. 4. 2024.", "number-added", "4"),
    ("sk", "Install 1.2.3.", "Nainštalujte 1.3.2.", "number-changed", "1.3.2"),
    ("sk", "Use an M8 bolt.", "Použite skrutku M10.", "number-changed", "10"),
    ("sk", "Pins 5, 5 and 6.", "Kolíky 5, 6 a 6.", "number-changed", "6"),
    ("sk", "It is 80 km (50 miles).", "Je to 70 km (50 míľ).", "number-changed", "70 km"),
    ("sk", "Tighten the 4 bolts.", "Utiahnite skrutky.", "number-missing", None),
    ("sk", "Tighten the 4 bolts.", "Utiahnite päť skrutiek.", "number-missing", None),
    ("sk", "Tighten the four bolts.", "Utiahnite 5 skrutiek.", "number-added", "5"),
    ("fi", "Tighten to 45.", "Kiristä.", "number-missing", None),
    ("", "Set it to 10.", "Nastavte 16.", "number-changed", "16"),
]


@pytest.mark.parametrize(("language", "source", "target"), SOUND)
def test_the_same_value_in_another_form_is_no_fault_either_way(language, source, target):
    assert check(Segment(source, target, "en", language)) == []
    assert check(Segment(target, source, language, "en")) == []


@pytest.mark.parametrize(("language", "source", "target", "reason", "pointed_at"), FAULTY)
def test_another_value_is_found_and_pointed_at(language, source, target, reason, pointed_at):
    [finding] = check(Segment(source, target, "en", language))
    assert finding.reason == reason
    assert (None if finding.start is None else target[finding.start : finding.end]) == pointed_at


@given(st.integers(2, 10**9), st.integers(1, 99), st.integers(1, 500))
def test_localised_amounts_are_equal_exactly_when_their_values_are(whole, cents, error):
    def slovak(value):
        return f"Spolu {value:,},{cents:02d} kg.".replace(",", " ", f"{value:,}".count(","))

    source = f"Total {whole:,}.{cents:02d} kg."
    assert not check(Segment(source, slovak(whole), "en", "sk"))
    assert check(Segment(source, slovak(whole + error), "en", "sk"))


@pytest.mark.parametrize(
    ("language", "source", "target", "expected"),
    [
        ("sk", "Due on March 3, 2026.", "Splatné 3. mája 2026.", ("March", "mája")),
        ("cs", "Due on 5 July.", "Splatné 5. června.", ("July", "června")),
        ("sk", "Remove the three screws.", "Odstráňte štyri skrutky.", ("three", "štyri")),
        ("sk", "Store at 18 °C.", "Skladujte pri -18 °C.", ("18 °C", "-18 °C")),
        ("sk", "We meet at 7:30.", "Stretneme sa o 8:30.", ("7:30", "8:30")),
        ("sk", "Add 1 1/2 cups.", "Pridajte 2,5 šálky.", ("1 1/2", "2,5")),
        ("sk", "It costs $5.", "Stojí to 5.", ("$5", "5")),
        ("sk", "Use IPv6.", "Použite IPv.", ("6", "")),
        ("sk", "Page 1 of 5", "Strana z 5", ("1", "")),
        ("pl", "Pay 200 zł.", "Zapłać 200 €.", ("200 zł", "200 €")),
        ("fi", "Remove the 4 screws.", "Irrota kuusi ruuvia.", ("4", "")),
        ("fi", "Wait 10 minutes.", "Odota 10 sekuntia.", ("10 minutes", "10 sekuntia")),
    ],
)
def test_the_finding_quotes_what_changed(language, source, target, expected):
    (finding,) = check(Segment(source, target, "en", language))
    assert (finding.details["source"], finding.details["target"]) == expected


def test_a_discount_may_gain_a_minus_sign():
    assert check(Segment("Get 15% off", "-15 % na všetko", "en", "sk")) == []


def test_changed_numbers_pair_by_place_though_a_word_begins_like_one():
    segment = Segment(
        "Open 2 valves, 7 pumps and 9 doors", "Otvorte 3 ventily, 8 púmp a 10 dverí", "en", "sk"
    )
    pairs = [(finding.details["source"], finding.details["target"]) for finding in check(segment)]
    assert pairs == [("2", "3"), ("7", "8"), ("9", "10")]


@pytest.mark.parametrize(
    "language",
    [
        "ar",
        "bg",
        "da",
        "el",
        "et",
        "fa",
        "he",
        "hi",
        "hu",
        "id",
        "it",
        "lt",
        "lv",
        "nl",
        "pt",
        "ro",
        "si",
        "sl",
        "sr",
        "sv",
        "ta",
        "th",
        "tr",
        "uk",
        "vi",
    ],
)
def test_scale_words_are_read_from_cldr(language):
    million, billion = (
        format_compact_decimal(35 * 10**n, format_type="long", locale=language, fraction_digits=1)
        for n in (6, 9)
    )
    assert check(Segment("35 million", million, "en", language)) == []
    assert check(Segment("35 billion", billion, "en", language)) == []
    assert check(Segment("35 million", billion, "en", language))
    assert check(Segment("35 billion", million, "en", language))


@pytest.mark.parametrize(
    ("language", "source", "target", "is_sound"),
    [
        ("sw", "35 million people", "watu milioni 35", True),
        ("sw", "35 million people", "watu bilioni 35", False),
        ("tr", "45 buildings", "45 bina", True),
        ("th", "Built in 1990", "สร้างเมื่อปี 2533", True),
        ("th", "Built in 1990", "สร้างเมื่อปี 2534", False),
        ("fa", "Built in 2020", "ساخته‌شده در ۱۳۹۹", True),
        ("de", "Built in 1990", "Gebaut 2533", False),
        ("de", "I&SO 8601", "ISO 8&601", True),
        ("ja", "Cube", "3乗", True),
        ("it", "Use 192.168.*.* here", "Usa 192.168.*.* qui", True),
        ("ja", "cm³", "cm^3", True),
        ("zh", "Hexadecimal", "16 进制", True),
    ],
)
def test_a_language_has_its_own_ways_with_numbers(language, source, target, is_sound):
    assert bool(check(Segment(source, target, "en", language))) != is_sound


def test_a_full_stop_before_a_dotted_number_is_no_decimal_point():
    assert check(Segment("Use 192.168 here", "Sem .192.168", "en", "sk")) == []
