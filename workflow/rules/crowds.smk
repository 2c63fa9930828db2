rule crowds:
    """Figures 1 to 5 of Stumpf (2020)."""
    output:
        [
            report(f"results/crowds/figure{n}.png", caption="../report/stumpf.rst", category="Crowds")
            for n in range(1, 6)
        ],
        [f"results/crowds/figure{n}.pdf" for n in range(1, 6)],
    log:
        "results/crowds/crowds.log",
    conda:
        environment("workflow")
    resources:
        mem_mb=memory(1000),
        runtime=runtime(15),
    params:
        job=job("paper"),
        folder=output_folder,
    shell:
        "{params.job} crowds --out {params.folder} 2>&1 | tee {log}"
