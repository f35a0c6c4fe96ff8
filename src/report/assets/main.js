// Lays the page out from the report's data.

const KINDS = {
  comparison: { heading: "Comparisons", view: comparisonView },
  study: { heading: "Studies", view: studyView },
  baselines: { heading: "Simulations", view: baselinesView },
  simulation: { heading: "Simulations", view: simulationView },
  run: { heading: "Runs", view: runView },
};
const CHARTS_DRAWN_AHEAD = 24;
const MOST_FINDINGS = 6;

function sectionNode(section, report) {
  const view = KINDS[section.type].view(section);
  const node = el(
    "section",
    el("div.title", el("h2", section.name), view.tags),
    section.answer && section.answer !== report.answer && el("p.answer", section.answer),
    cautions(view.cautions ?? []),
    view.body,
  );
  node.id = section.id;
  return node;
}

function summaryNodes(report, sections) {
  const compared = sections.some((section) => section.type === "comparison");
  const findings = sections.filter(
    (section) =>
      section.answer && section.answer !== report.answer && !(compared && section.type === "study"),
  );
  const several = report.sections.length > 1 && report.runs.length > 1;
  return [
    several &&
      el(
        "div.tiles",
        billTiles(report, ["Energy in all", "CO₂e in all", "Time in all"]),
        tile("Runs", number(report.runs.length), "counted in these totals"),
      ),
    findings.length > 0 &&
      card(
        findings.length > MOST_FINDINGS
          ? "Also in this report, among others"
          : "Also in this report",
        el(
          "ul.findings",
          findings
            .slice(0, MOST_FINDINGS)
            .map((section) => el("li", link(section.id, section.answer))),
        ),
      ),
  ];
}

function runsNode(report) {
  const columns = [
    textColumn("started (UTC)", (run) => run.started),
    textColumn("name", (run) => run.name),
    textColumn("kind", (run) => run.kind),
    textColumn(
      "state",
      (run) => run.state,
      (state) => tag(state),
    ),
    ...costColumns(),
  ];
  const note =
    "A run that lies within another is part of that one. To see any run in full, name it: leanwatt report NAME.";
  return Object.assign(
    el(
      "section",
      el("h2", "All runs"),
      sortableTable(count(report.runs.length, "run"), columns, report.runs, { by: 0, note }),
    ),
    { id: "runs" },
  );
}

function provenanceNode({ machines, grids }) {
  const facts = (title, runs, pairs) =>
    card(
      title,
      el(
        "dl",
        [...pairs, ["Applies to", runs]]
          .filter(([, value]) => value)
          .map(([name, value]) => [el("dt", name), el("dd", value)]),
      ),
    );
  return grid(
    machines.map((machine) =>
      facts(
        "Hardware and sensors",
        machines.length > 1 && count(machine.runs, "run or span", "runs and spans"),
        [
          [
            "CPU",
            `${machine.cpu}, ${count(machine.cpu_count, "logical CPU")}${machine.virtual_machine ? " of a virtual machine" : ""}`,
          ],
          ["GPUs", machine.gpus],
          ["Memory", `${number(machine.memory_gb, 3)} GB`],
          [
            "Sensors",
            machine.sensors.join("; ") || "none could be read, so all energy is estimated",
          ],
          ["CPU estimates", machine.cpu_power],
          ["System", machine.os],
        ],
      ),
    ),
    grids.map((grid) =>
      facts("Carbon", grids.length > 1 && count(grid.runs, "run"), [
        ["Intensity", `${number(grid.intensity)} g CO₂e/kWh`],
        ["Its source", grid.source],
        [
          "PUE",
          grid.pue === 1
            ? "1, the default: no overhead for a data centre"
            : `${grid.pue}, given by the user`,
        ],
      ]),
    ),
  );
}

function copyButton(paragraph) {
  const node = button("Copy", async () => {
    getSelection().selectAllChildren(paragraph);
    node.textContent =
      (await navigator.clipboard?.writeText(paragraph.textContent).then(
        () => "Copied",
        () => null,
      )) ?? "Selected";
  });
  return node;
}

function fillContents(report, sections) {
  const groups = [...Map.groupBy(sections, (section) => KINDS[section.type].heading)];
  const contents = document.getElementById("contents");
  contents.append(
    el(
      "div",
      link("summary", "Summary"),
      groups.map(([heading, members]) => [
        el("p.eyebrow", heading),
        members.map((section) => link(section.id, section.name)),
      ]),
      el("p.eyebrow", "Record"),
      report.runs.length > 1 && link("runs", "All runs"),
      link("methods", "Methods"),
    ),
  );
  const links = [...contents.querySelectorAll("a")];
  const mark = () => {
    const passed = links.findLast(
      (one) => document.querySelector(one.hash).getBoundingClientRect().top < innerHeight / 4,
    );
    for (const one of links)
      one.ariaCurrent = one === (scrollY > 0 && passed ? passed : links[0]) ? "location" : null;
  };
  addEventListener("scroll", mark, { passive: true });
  mark();
}

function main() {
  const report = JSON.parse(document.getElementById("data").textContent);
  const sections = withBaselines(report.sections).map((section, index) => ({
    ...section,
    id: `section-${index + 1}`,
  }));
  document.getElementById("written").append(` · ${report.written} · leanwatt ${report.version}`);
  document.getElementById("summary").append(el("div", summaryNodes(report, sections)));
  document.getElementById("sections").append(
    el(
      "div",
      sections.map((section) => sectionNode(section, report)),
      report.runs.length > 1 && runsNode(report),
    ),
  );
  document
    .querySelector("#paragraph .heading")
    .append(copyButton(document.querySelector("#paragraph .prose")));
  document.getElementById("methods").append(provenanceNode(report.provenance));
  fillContents(report, sections);
  drawAhead(CHARTS_DRAWN_AHEAD);
}

main();
