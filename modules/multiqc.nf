process MULTIQC {
    label 'process_single'
    ext tool: 'multiqc'

    input:
    path logs, stageAs: 'logs/?/*'
    path 'config.yml'
    val title

    output:
    path 'multiqc_report.html', emit: report
    path 'multiqc_data', emit: data
    path 'versions.yml', emit: versions

    script:
    """
    export HOME=\$PWD POLARS_MAX_THREADS=${task.cpus} OMP_NUM_THREADS=${task.cpus}
    multiqc --config config.yml --comment '${title}' --quiet --module custom_content --module fastp --module fastqc \\
        --module trimmomatic --module hisat2 --module kallisto ${task.ext.args ?: ''} logs
    echo "multiqc: '\$(sed -n 's/.*"config_version": "\\([^" ]*\\).*/\\1/p' multiqc_data/multiqc_data.json | sed -n 1p)'" > versions.yml
    """

    stub:
    """
    mkdir multiqc_data
    touch multiqc_report.html versions.yml
    """
}
