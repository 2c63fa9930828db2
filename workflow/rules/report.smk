rule network:
    """The ranked edges, the precision at each cut-off, and the exports."""
    input:
        rules.dataset.output,
        rules.gold.output,
        rules.fit.output.network,
    output:
        network=result("network.tsv"),
        cutoffs=result("cutoffs.tsv"),
        exports=[result(f"exports/{name}") for name in layout.EXPORTS.values()],
    log:
        result("logs/network.log"),
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(600, 8),
        runtime=runtime(20),
    params:
        step=STEP,
        code=source_digest("reporting/*.py"),
    shell:
        "{params.step} network {input:q} --out {output.network:q} 2>&1 | tee {log:q}"


rule report:
    """The page, its figures, and the diagnosis of the crowd."""
    input:
        rules.dataset.output,
        rules.gold.output,
        rules.collect.output,
        rules.fit.output.network,
        accuracy_files(),
    output:
        page=result("report.html"),
        crowd=result("crowd.tsv"),
        png=[
            report(file, caption=f"../report/{name}.rst", category="Figures")
            for name, file in zip(layout.FIGURES, figure_files("png"))
        ],
        pdf=figure_files("pdf"),
    log:
        result("logs/report.log"),
    benchmark:
        result("benchmarks/report.tsv")
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(800, 2),
        runtime=runtime(20),
    params:
        step=STEP,
        title=title,
        seed=CONFIG.seed,
        code=source_digest("reporting/*.py", "reporting/templates/*", "crowds/*.py"),
    shell:
        "{params.step} report --out {output.page:q} --seed {params.seed} -- {params.title:q} {input:q} 2>&1 | tee {log:q}"
