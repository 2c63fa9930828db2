rule network:
    """The ranked edges, the precision at each cut-off, the regulators, their regulons and the exports."""
    input:
        rules.gold.output.dataset,
        rules.gold.output.gold,
        rules.fit.output.network,
        rerun_files(),
    output:
        network=result("network.tsv"),
        regulators=result("regulators.tsv"),
        regulons=result("regulons.gmt"),
        cutoffs=result("cutoffs.tsv"),
        exports=[result(f"exports/{name}") for name in layout.EXPORTS.values()],
    log:
        result("logs/network.log"),
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(600, 8),
        runtime=runtime(per_input_gb=20),
    params:
        job=job("network"),
    shell:
        "{params.job} {input:q} --out {output.network:q} 2>&1 | tee {log:q}"


rule activity:
    """Each regulator's activity in every sample or cell, by group and over time."""
    input:
        rules.gold.output.dataset,
        rules.gold.output.gold,
        rules.fit.output.network,
    output:
        table=result("activity.tsv"),
        others=[result(f"activity{rest}") for rest in (".h5ad", "_by_group.tsv", "_by_time.tsv")],
        png=figures_for_report(layout.REGULON_FIGURES),
        pdf=figures_as_pdf(layout.REGULON_FIGURES),
    log:
        result("logs/activity.log"),
    benchmark:
        result("benchmarks/activity.tsv")
    priority: 1  # the report waits for its figures
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(4000, 8, besides=lambda wildcards: reading_memory(wildcards) / 2),
        runtime=runtime(per_input_gb=120, besides=reading_minutes),
    params:
        job=job("activity"),
        spec=expression_spec,
    shell:
        "{params.job} --out {output.table:q} -- {params.spec:q} {input:q} 2>&1 | tee {log:q}"


rule report:
    """The page, its figures, and the diagnosis of the crowd."""
    input:
        results=[
            rules.gold.output.dataset,
            rules.gold.output.gold,
            *rules.collect.output,
            rules.fit.output.network,
            rules.new_targets.output.accuracy,
            *accuracy_files(),
        ],
        reruns=rerun_files(),
        figures=rules.activity.output.png,
    output:
        page=result("report.html"),
        summary=result("summary.json"),
        crowd=result("crowd.tsv"),
        png=figures_for_report(layout.ACCURACY_FIGURES),
        pdf=figures_as_pdf(layout.ACCURACY_FIGURES),
    log:
        result("logs/report.log"),
    benchmark:
        result("benchmarks/report.tsv")
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(800, 2),
        runtime=runtime(per_input_gb=20),
    params:
        job=job("report"),
        title=title,
        reruns=lambda wildcards, input: [f"--rerun={file}" for file in input.reruns],
        protocol=CONFIG.protocol,
        seed=CONFIG.seed,
    shell:
        "{params.job} --out {output.page:q} --seed {params.seed} --protocol {params.protocol} {params.reruns:q}"
        " -- {params.title:q} {input.results:q} 2>&1 | tee {log:q}"
