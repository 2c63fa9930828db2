rule infer:
    """One method on one data set: whole, one shard of its targets, or with one fold's prior."""
    input:
        dataset=lambda wildcards: [rules.gold.output.dataset] if "prior" in wildcards.part else rules.expression.output,
        gold=lambda wildcards: rules.gold.output.gold if "prior" in wildcards.part else [],
        files=as_inputs(method_files),
    output:
        work("scores/{method}{part}.npz"),
    log:
        result("logs/infer_{method}{part}.log"),
    benchmark:
        result("benchmarks/infer_{method}{part}.tsv")
    priority: method_priority
    conda:
        method_environment
    threads: method_threads
    resources:
        mem_mb=method_memory,
        runtime=method_runtime,
        # Unlike params, a change to these reruns nothing that has finished.
        time_limit=str(CONFIG.method_minutes or 0),
        allow_failure=int(CONFIG.allow_failed_methods),
    params:
        job=method_job,
        plan=lambda wildcards: plan(wildcards).model_dump_json(exclude_defaults=True),
        stamps=stamps_of(method_files),
        reserved_mb=SNAKEMAKE_MEGABYTES,
    shell:
        "{params.job} {params.plan:q} {input.dataset:q} {input.gold:q} --out {output:q} --part={wildcards.part}"
        " --threads {threads} --memory-mb $(({resources.mem_mb} - {params.reserved_mb}))"
        " --minutes {resources.time_limit} --allow-failure {resources.allow_failure} --log {log:q} 2>&1 | tee {log:q}"


rule further_evidence:
    """The layers of one source that is no inference method: perturbations, motifs or an outside network."""
    input:
        rules.gold.output.dataset,
    output:
        work("layers/{source}.npz"),
    log:
        result("logs/evidence_{source}.log"),
    benchmark:
        result("benchmarks/evidence_{source}.tsv")
    conda:
        environment("workflow")
    threads: lambda wildcards: MOST_THREADS if spec_of(wildcards).genome else 1
    resources:
        mem_mb=memory(3000, 20, besides=networks_memory),
        runtime=runtime(per_input_gb=120),
    params:
        job=job("further_evidence"),
        spec=whole_spec,
    shell:
        "{params.job} {wildcards.source} {params.spec:q} {input:q} --out {output:q} --threads {threads}"
        " 2>&1 | tee {log:q}"


rule collect:
    """Gather the layers, and rank each."""
    input:
        dataset=rules.gold.output.dataset,
        gold=rules.gold.output.gold,
        scores=[file for method in CONFIG.all_methods for file in score_files(method)],
        further=further_layers,
    output:
        work("evidence.npz"),
    log:
        result("logs/collect.log"),
    conda:
        environment("workflow")
    threads: MOST_THREADS
    resources:
        mem_mb=memory(500, 6),
        runtime=runtime(per_input_gb=20),
    params:
        job=job("collect"),
        allow_failures=int(CONFIG.allow_failed_methods),
        weights=digest(RESOURCES.glob("*.npz")),
    shell:
        "{params.job} {input:q} --out {output:q} --threads {threads}"
        " --allow-failures {params.allow_failures} 2>&1 | tee {log:q}"
