rule evaluate:
    """One model on all the splits."""
    input:
        rules.collect.output,
        rules.gold.output,
        scores_with_priors(),
    output:
        work("accuracy/{model}.json"),
    log:
        result("logs/evaluate_{model}.log"),
    benchmark:
        result("benchmarks/evaluate_{model}.tsv")
    conda:
        environment("workflow")
    threads: level2_threads
    resources:
        mem_mb=memory(700, 3),
        runtime=runtime(120),
    params:
        step=STEP,
        splits=CONFIG.splits,
        protocol=CONFIG.protocol,
        seed=CONFIG.seed,
        code=source_digest("evaluation/*.py", "ranking.py"),
    shell:
        "{params.step} evaluate {wildcards.model} {input:q} --out {output:q} --protocol {params.protocol}"
        " --splits {params.splits} --seed {params.seed} --threads {threads} 2>&1 | tee {log:q}"


rule metrics:
    """Tabulate accuracy, and test each model's gain."""
    input:
        accuracy_files(),
    output:
        metrics=report(result("metrics.tsv"), caption="../report/metrics.rst", category="Tables"),
        significance=report(result("significance.tsv"), caption="../report/significance.rst", category="Tables"),
    log:
        result("logs/metrics.log"),
    conda:
        environment("workflow")
    resources:
        mem_mb=500,
        runtime=runtime(120),
    params:
        step=STEP,
    shell:
        "{params.step} metrics {input:q} --out {output.metrics:q} --significance {output.significance:q} 2>&1 | tee {log:q}"


rule fit:
    """The final model, on all labelled regulators, calibrated out of fold."""
    input:
        rules.dataset.output,
        rules.collect.output,
        rules.gold.output,
        files=saved_model,
    output:
        network=work("network.npz"),
        model=result("model.npz"),
    log:
        result("logs/fit.log"),
    benchmark:
        result("benchmarks/fit.tsv")
    conda:
        environment("workflow")
    threads: level2_threads
    resources:
        mem_mb=memory(700, 3),
        runtime=runtime(120),
    params:
        step=STEP,
        model=CONFIG.network_model,
        stamps=stamps_of(saved_model),
        seed=CONFIG.seed,
    shell:
        "{params.step} fit {params.model} {input:q} --out {output.network:q} --model-out {output.model:q}"
        " --seed {params.seed} --threads {threads} 2>&1 | tee {log:q}"
