"""The report, in French: one page of HTML that needs nothing else, to read or to print."""

from datetime import datetime
from html import escape
from pathlib import Path
from string import Template
from typing import Any

# By result: the report's verdict, and a scenario's.
OUTCOMES = {
    "pass": ("Réussi.", "Réussi"),
    "late": ("Réussi sous réserve : un délai visé est dépassé (✗).", "Lent"),
    "not_run": (
        "Non concluant : une panne n’a pas été constatée, ou un témoin n’a pas été vu.",
        "Non constaté",
    ),
    "fail": ("Échec.", "Échec"),
}
CONTROLS = {
    "leak": "Une requête DNS et une connexion sortent d’une appliance",
    "doubled_write": "Une écriture est faite deux fois, et confirmée une seule",
    "altered_file": "Une pièce n’est pas celle que le client a envoyée",
    "feed_item": "Un élément du flux est omis, ou répété",
    "lost_write": "Un dossier confirmé est perdu, par une bascule vers un secours en retard",
}
PHASES = {
    "without_route": "Sans route ni DNS",
    "with_route": "Avec une route vers un faux Internet",
    "during_ruptures": "Avec cette route, pendant toutes les pannes",
    "control": "Témoin : une fuite provoquée exprès",
}


def number(value: int) -> str:
    return f"{value:,}".replace(",", "\u202f")


def marked(text: str, is_good: bool) -> str:
    return text if is_good else f'<span class="missed">{text}</span>'


def seconds(value: float, is_met: bool) -> str:
    return marked(f"{value:.1f}\u00a0s{'' if is_met else ' ✗'}".replace(".", ","), is_met)


def row(cells: list[str], note: str = "") -> str:
    """Its own group, so that a page never breaks between a row and its note."""
    below = f'<tr><td colspan="{len(cells)}"><small>{escape(note)}</small></td></tr>' if note else ""
    return f"<tbody><tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>{below}</tbody>"


def table(headings: list[str], rows: list[str]) -> str:
    head = "".join(f"<th>{text}</th>" for text in headings)
    return f"<table><thead><tr>{head}</tr></thead>{''.join(rows)}</table>"


def timeline(run: dict[str, Any]) -> dict[str, object]:
    ranks = [each["name"] for each in run["scenarios"]]
    # The first round alone: a thousand faults would be a blur.
    faults = [fault for fault in run["timeline"]["faults"] if fault["round"] == 1]
    counts = run["timeline"]["writes_each_second"][: int(faults[-1]["mended"]) + 2]
    scale, peak = 640 / len(counts), max(counts) or 1
    bands = []
    for fault in faults:
        left, width = 40 + fault["start"] * scale, (fault["mended"] - fault["start"]) * scale
        bands.append(f'<rect x="{left:.1f}" y="16" width="{width:.1f}" height="120" fill="#f6d9a8"/>')
        if width >= 12:
            bands.append(f'<text x="{left + width / 2:.1f}" y="11">{ranks.index(fault["name"]) + 1}</text>')
    points = (
        f"{40 + (at + 0.5) * scale:.1f},{136 - 115 * count / peak:.1f}" for at, count in enumerate(counts)
    )
    return {"bands": "".join(bands), "points": " ".join(points), "peak": peak, "duration": len(counts)}


def packets(seen: dict[str, Any]) -> str:
    return number(seen["packets"]) + "".join(
        f"<br><small>{escape(each)}</small>" for each in seen["destinations"][:5]
    )


def scenario(rank: int, each: dict[str, Any]) -> str:
    account = f"{each['action']} Preuve exigée\u00a0: {each['evidence']}."
    if each["peak_memory_bytes"]:
        requests, memory = number(each["hostile_requests"]), each["peak_memory_bytes"] >> 20
        account += f" {requests} requêtes\u00a0; mémoire\u00a0: {memory}\u00a0Mio au plus."
    cells = [
        f"{rank}. {escape(each['title'])}",
        *(number(each[count]) for count in ("faults", "acknowledged", "lost")),
        seconds(each["longest_answer_seconds"], each["answer_met"]),
        seconds(each["recovery_seconds"], each["recovery_met"]),
        f"{each['recovery_target_seconds']}\u00a0s",
        marked(OUTCOMES[each["result"]][1], each["result"] == "pass"),
    ]
    return row(cells, account)


def page(run: dict[str, Any]) -> str:
    phases = [row([label, *map(packets, run["outbound"][key].values())]) for key, label in PHASES.items()]
    controls = [
        row([CONTROLS[name], marked("Détecté" if is_caught else "Non détecté", is_caught)])
        for name, is_caught in run["controls_caught"].items()
    ]
    remarks = run["findings"][:20]
    if run["scenarios_left_out"]:
        remarks.append(f"Essai partiel. Scénarios non joués : {run['scenarios_left_out']}.")
    if run["faults_not_met"]:
        remarks.append(f"Pannes tentées mais non constatées, donc non comptées : {run['faults_not_met']}.")
    totals = ("faults", "acknowledged", "lost", "surplus", "checkpoints", "cases", "files", "feed_items")
    return Template(Path(__file__).with_name("report.html").read_text()).substitute(
        {**timeline(run), **{name: number(run[name]) for name in totals}},
        **{name: escape(str(run[name])) for name in ("version", "program_sha256", "seed", "cores", "result")},
        gateway={"haproxy": "HAProxy"}.get(run["gateway"], run["gateway"]),
        date=f"{datetime.fromisoformat(run['date']):%d/%m/%Y à %H:%M} UTC",
        outcome=OUTCOMES[run["result"]][0],
        remarks=f"<ul>{''.join(f'<li>{escape(each)}</li>' for each in remarks)}</ul>" if remarks else "",
        packets=table(["Situation", "Paquets sortis", "Reçus par le faux Internet"], phases),
        scenarios=table(
            ["Scénario", "Pannes", "Confirmées", "Perdues", "Réponse", "Reprise", "Visée", "Résultat"],
            [scenario(rank, each) for rank, each in enumerate(run["scenarios"], 1)],
        ),
        controls=table(["Défaut provoqué", "Résultat"], controls),
    )
