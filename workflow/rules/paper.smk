# The tables and figures of the EnsInfer paper; docs/papers.md says what reproduces.
PAPER = "results/paper"
DREAM_TABLES = ["table1.tsv", "table2.tsv", "table2_average_precision.tsv", "networks.tsv"]
PAPER_FIGURES = expand("figure{n}{metric}", n=[2, 3], metric=["", "_average_precision"])


rule paper_recorded:
    """Tables 1 and 2 from the authors' recorded level-1 scores."""
    input:
        expand(f"{PAPER}/{{table}}", table=DREAM_TABLES),


rule paper:
    """The same from expression data with our methods, Figures 2 and 3, and the run times."""
    input:
        rules.paper_recorded.input,
        expand(f"{PAPER}/ours/{{table}}", table=DREAM_TABLES),
        expand(f"{PAPER}/{{file}}", file=["figure2.tsv", "outpredict_priors.tsv", "run_times.tsv"]),


rule paper_experiment:
    """The nine level-2 models on the ten networks of one interval."""
    input:
        lambda wildcards: dream_evidence([wildcards.interval]) if wildcards.scores == "paper/ours" else [],
    output:
        "results/{scores}/work/{interval}_{inputs}.tsv",
    log:
        "results/{scores}/logs/{interval}_{inputs}.log",
    wildcard_constraints:
        scores="paper|paper/ours",
        interval=r"\d+",
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(1000),
        runtime=runtime(120),
    params:
        job=job("paper"),
    shell:
        "{params.job} experiment {wildcards.interval} {wildcards.inputs} {input:q} --out {output} 2>&1 | tee {log}"


rule paper_tables:
    input:
        expand(
            rules.paper_experiment.output,
            interval=DREAM_INTERVALS,
            inputs=["all", "positive_kurtosis"],
            allow_missing=True,
        ),
    output:
        [f"results/{{scores}}/{table}" for table in DREAM_TABLES],
    log:
        "results/{scores}/logs/tables.log",
    wildcard_constraints:
        scores="paper|paper/ours",
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(600),
        runtime=runtime(10),
    params:
        job=job("paper"),
        folder=output_folder,
    shell:
        "{params.job} dream-tables {input} --out {params.folder} 2>&1 | tee {log}"


rule paper_leak_check:
    input:
        dream_evidence(DREAM_INTERVALS),
    output:
        f"{PAPER}/outpredict_priors.tsv",
    log:
        f"{PAPER}/logs/outpredict_priors.log",
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(1000),
        runtime=runtime(30),
    params:
        job=job("paper"),
    shell:
        "{params.job} leak-check {input:q} --out {output} 2>&1 | tee {log}"


rule paper_run_times:
    output:
        f"{PAPER}/run_times.tsv",
    log:
        f"{PAPER}/logs/run_times.log",
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(600),
        runtime=runtime(10),
    params:
        job=job("paper"),
    shell:
        "{params.job} run-times --out {output} 2>&1 | tee {log}"


rule paper_species:
    input:
        rules.collect.output,
        rules.gold.output.gold,
    output:
        f"{PAPER}/work/species_{{dataset}}.tsv",
    log:
        f"{PAPER}/logs/species_{{dataset}}.log",
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(1000, 4),
        runtime=runtime(120, per_input_gb=600),
    params:
        job=job("paper"),
        name=lambda wildcards: wildcards.dataset.removesuffix(AT_FULL_EFFORT),
        splits=CONFIG.splits,
        seed=CONFIG.seed,
    shell:
        "{params.job} species {params.name} {input:q} --out {output}"
        " --splits {params.splits} --seed {params.seed} 2>&1 | tee {log}"


rule paper_figures:
    input:
        expand(rules.paper_species.output, dataset=paper_species()),
    output:
        f"{PAPER}/figure2.tsv",
        [report(f"{PAPER}/{name}.png", caption="../report/paper.rst", category="Paper") for name in PAPER_FIGURES],
        [f"{PAPER}/{name}.pdf" for name in PAPER_FIGURES],
    log:
        f"{PAPER}/logs/figures.log",
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(800),
        runtime=runtime(10),
    params:
        job=job("paper"),
        folder=output_folder,
    shell:
        "{params.job} species-figures {input} --out {params.folder} 2>&1 | tee {log}"


rule paper_search_model:
    output:
        f"{PAPER}/work/search_{{model}}.tsv",
    log:
        f"{PAPER}/logs/search_{{model}}.log",
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(1000),
        runtime=runtime(480),
    params:
        job=job("paper"),
    shell:
        "{params.job} grid-search {wildcards.model} --out {output} 2>&1 | tee {log}"


rule paper_grid_search:
    """The paper's search for each model's settings, on dream_tune."""
    input:
        expand(rules.paper_search_model.output, model=PUBLISHED),
    output:
        f"{PAPER}/grid_search.tsv",
    log:
        f"{PAPER}/logs/grid_search.log",
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(600),
        runtime=runtime(10),
    params:
        job=job("paper"),
    shell:
        "{params.job} grid-table {input} --out {output} 2>&1 | tee {log}"
