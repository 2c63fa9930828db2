rule network:
    """The ranked edges, and the precision at each cut-off."""
    input:
        rules.dataset.output,
        rules.gold.output,
        rules.fit.output,
    output:
        network=result("network.tsv"),
        cutoffs=result("cutoffs.tsv"),
    log:
        result("logs/network.log"),
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(600, 8),
    params:
        step=STEP,
        code=source_digest("reporting/*.py"),
    shell:
        "{params.step} network {input:q} --out {output.network:q} --cutoffs {output.cutoffs:q} 2>&1 | tee {log:q}"


rule figures:
    input:
        rules.gold.output,
        accuracy_files(),
    output:
        png=[
            report(file, caption=f"../report/{name}.rst", category="Figures")
            for name, file in zip(layout.FIGURES, figure_files("png"))
        ],
        pdf=figure_files("pdf"),
    log:
        result("logs/figures.log"),
    conda:
        environment("workflow")
    resources:
        mem_mb=600,
    params:
        step=STEP,
        model=CONFIG.network_model,
        folder=lambda wildcards, output: Path(output.pdf[0]).parent,
        code=source_digest("reporting/*.py"),
    shell:
        "{params.step} figures {params.model} {input:q} --out {params.folder:q} 2>&1 | tee {log:q}"


rule report:
    input:
        data=[*rules.dataset.output, *rules.gold.output, *rules.collect.output, *rules.fit.output],
        accuracies=accuracy_files(),
        figures=figure_files("png"),
    output:
        result("report.html"),
    log:
        result("logs/report.log"),
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(600, 3),
    params:
        step=STEP,
        title=title,
        figures=lambda wildcards, input: Path(input.figures[0]).parent,
        seed=CONFIG.seed,
        code=source_digest("reporting/*.py", "reporting/templates/*"),
    shell:
        "{params.step} report --figures {params.figures:q} --out {output:q} --seed {params.seed}"
        " -- {params.title:q} {input.data:q} {input.accuracies:q} 2>&1 | tee {log:q}"
