"""Writes the meter's tables of countries and processors, from the data that CodeCarbon ships.

Run it with `./dev exec python tools/meter_tables.py` after upgrading CodeCarbon.
"""

import csv
import importlib.metadata
import json
import re
import textwrap
from pathlib import Path

import pycountry

CODECARBON = importlib.metadata.distribution("codecarbon")
DATA = Path(str(CODECARBON.locate_file("codecarbon/data")))
OUT = Path(__file__).resolve().parents[1] / "src" / "energy"
MADE = (
    f"// Written by tools/meter_tables.py from the data of CodeCarbon {CODECARBON.version} (MIT).\n"
)

OTHER_NAMES = {
    "ARE": ["UAE"],
    "CIV": ["Ivory Coast"],
    "COD": ["DR Congo", "Democratic Republic of the Congo"],
    "CPV": ["Cabo Verde"],
    "GBR": ["UK", "Great Britain", "Britain"],
    "MAC": ["Macau"],
    "SWZ": ["Swaziland"],
    "TUR": ["Turkiye"],
}

# Hardware threads in one socket, for the processors of cloud machines, whose guests see only some.
THREADS = {
    "epyc": "7281=32 7452=64 7551=64 7742=128 7763=128 7b12=128 7r13=96 9654=192",
    "xeon": "6140=36 6148=40 6230=40 6248=40 6248r=48 6268cl=48 6330=56 6338=64 6342=48 8124m=36 "
    "8160=48 8168=48 8171m=52 8173m=56 8175m=48 8259cl=48 8268=48 8272cl=52 8273cl=56 8275cl=48 "
    "8280=56 8358=64 8375c=64 8380=80 8468=96 8470=104 8480+=112 8592+=128 e5-2650v4=24 "
    "e5-2666v3=20 e5-2673v4=40 e5-2676v3=24 e5-2680v4=28 e5-2686v4=36 e5-2690v3=24 e5-2690v4=28 "
    "e5-2698v4=40 e5-2699v4=44",
}

# What is still in use: Xeons since Sandy Bridge, Cores since Haswell, and all of Zen.
CURRENT = {
    "epyc": r"EPYC",
    "ryzen": r"Ryzen",
    "xeon": r"Xeon (Platinum|Gold|Silver|Bronze|[Ww]\d?-|E-|E[357]-\d|6\d{3}[PE])",
    "core": r"Core (i\d-([4-9]\d{3}|1\d{3}[A-Z]|1\d{4})|Ultra|\d \d{3})",
}


def write_countries() -> None:
    mixes = json.loads((DATA / "private_infra" / "global_energy_mix.json").read_text())
    known = {code: mix for code, mix in mixes.items() if mix["carbon_intensity"]}
    world = sum(mix["carbon_intensity"] * mix["total_TWh"] for mix in known.values())
    world /= sum(mix["total_TWh"] for mix in known.values())
    lines = [f"World|World|World|{world:.0f}|{max(mix['year'] for mix in known.values())}"]
    for code, mix in sorted(known.items()):
        iso = pycountry.countries.get(alpha_3=code)
        names = [getattr(iso, key, iso.name) for key in ("name", "common_name", "official_name")]
        others = sorted({*names, *OTHER_NAMES.get(code, [])} - {mix["country_name"]})
        figures = [f"{mix['carbon_intensity']:.1f}", str(mix["year"])]
        lines.append("|".join([iso.alpha_2, code, mix["country_name"], *figures, *others]))
    (OUT / "countries.inc").write_text(
        f"{MADE}// The figures are Ember's and the Energy Institute's, through Our World in Data "
        "(CC BY 4.0).\n// The world's is their mean, weighted by generation.\n"
        "// ISO 3166 codes | name | life-cycle g CO2e/kWh | year | other names\n"
        'R"(' + "\n".join(lines) + ')"\n'
    )


def write_processors() -> None:
    with (DATA / "hardware" / "cpu_power.csv").open() as file:
        rows = list(csv.reader(file))[1:]
    lines = []
    for series, pattern in CURRENT.items():
        threads = dict(pair.split("=") for pair in THREADS.get(series, "").split())
        watts = {}
        for name, tdp in rows:
            model = re.search(r"\S*\d\S\S\d\S*( v\d)?|\S*\d{3}\S*", name)
            if model and re.search(pattern, name) and re.fullmatch(r"[\d.]+", tdp):
                watts[model[0].lower().replace(" ", "")] = float(tdp)
        entries = [
            f"{model}={tdp:g}" + (f"/{threads[model]}" if model in threads else "")
            for model, tdp in sorted(watts.items())
        ]
        wrapped = textwrap.wrap(" ".join(entries), 96, break_on_hyphens=False)
        lines.append(f'{{"{series}", R"(\n ' + "\n ".join(wrapped) + '\n)"},')
    (OUT / "processors.inc").write_text(
        f"{MADE}// MODEL=TDP in watts, and after a slash the socket's threads.\n"
        + "\n".join(lines)
        + "\n"
    )


if __name__ == "__main__":
    write_countries()
    write_processors()
