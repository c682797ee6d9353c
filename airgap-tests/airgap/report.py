"""The report, in French: one page of HTML that needs nothing else, to read or to print."""

from html import escape
from pathlib import Path
from string import Template
from typing import Any


def number(value: int) -> str:
    return f"{value:,}".replace(",", "\u202f")


def seconds(value: float, is_met: bool) -> str:
    text = f"{value:.1f}\u00a0s".replace(".", ",")
    return text if is_met else f'<span class="missed">{text} ✗</span>'


def table(headings: list[str], rows: list[list[str]]) -> str:
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><thead><tr>{''.join(f'<th>{text}</th>' for text in headings)}</tr></thead>{body}</table>"


def timeline(run: dict[str, Any]) -> dict[str, object]:
    ranks = [each["name"] for each in run["scenarios"]]
    # The first round alone: a thousand faults would be a blur.
    faults = run["timeline"]["faults"][:len(ranks)]
    counts = run["timeline"]["writes_each_second"][:int(faults[-1]["mended"]) + 2]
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


def page(run: dict[str, Any]) -> str:
    outbound = run["outbound"]
    packets = [
        [label, number(outbound[key]["left"]), number(outbound[key]["arrived"])]
        for key, label in (
            ("without_route", "Sans route ni DNS"),
            ("with_route", "Avec une route vers un faux Internet"),
            ("control", "Témoin : une fuite provoquée exprès, qui doit être vue"),
        )
    ]
    scenarios = [
        [
            f"{rank}. {escape(each['title'])}<br><small>{escape(each['action'])}</small>",
            number(each["faults"]),
            number(each["acknowledged"]),
            number(each["lost"]),
            seconds(each["longest_answer_seconds"], each["answer_met"]),
            seconds(each["recovery_seconds"], each["recovery_met"]),
            f"{each['recovery_target_seconds']}\u00a0s" if each["recovery_target_seconds"] else "–",
        ]
        for rank, each in enumerate(run["scenarios"], 1)
    ]
    missed = sum(not (each["answer_met"] and each["recovery_met"]) for each in run["scenarios"])
    delays = (
        f"Scénarios qui dépassent un délai visé : {missed} (✗)." if missed else "Les délais visés sont tenus."
    )
    findings = "".join(f"<li>{escape(finding)}</li>" for finding in run["findings"][:20])
    totals = ("faults", "acknowledged", "lost", "surplus", "receipts", "cases", "files")
    return Template(Path(__file__).with_name("report.html").read_text()).substitute(
        {**timeline(run), **{name: number(run[name]) for name in totals}},
        version=escape(run["version"]),
        date=run["date"][:10],
        seed=run["seed"],
        delays=delays,
        tone="passed" if run["passed"] else "failed",
        outcome="Réussi" if run["passed"] else "Échec",
        findings=f"<ul>{findings}</ul>" if findings else "",
        packets=table(
            ["Situation", "Paquets sortis, hors base", "Paquets reçus par le faux Internet"], packets
        ),
        scenarios=table(
            ["Scénario", "Pannes", "Confirmées", "Perdues", "Réponse", "Reprise", "Visée"], scenarios
        ),
        controls="sont bien refusés" if run["controls_caught"] else "<b>ne sont pas refusés</b>",
    )
