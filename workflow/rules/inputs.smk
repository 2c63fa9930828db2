rule dataset:
    """Read and check the expression, TF and time files."""
    input:
        files=files_for("dataset"),
    output:
        work("dataset.npz"),
    log:
        result("logs/dataset.log"),
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(600, 12),
        runtime=runtime(20),
    params:
        step=STEP,
        spec=spec_json("dataset"),
        stamps=stamps_of(files_for("dataset")),
        code=source_digest("inputs/*.py"),
    shell:
        "{params.step} dataset --out {output:q} -- {params.spec:q} 2>&1 | tee {log:q}"


rule gold:
    """Read the known edges. They stay apart from the data set, so no level-1 method can see them."""
    input:
        dataset=rules.dataset.output,
        files=files_for("gold"),
    output:
        work("gold.npz"),
    log:
        result("logs/gold.log"),
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(600, 4),
        runtime=runtime(20),
    params:
        step=STEP,
        spec=spec_json("gold"),
        stamps=stamps_of(files_for("gold")),
    shell:
        "{params.step} gold --out {output:q} -- {params.spec:q} {input.dataset:q} 2>&1 | tee {log:q}"
