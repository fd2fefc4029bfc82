include { linkedReads } from '../workflows/support'

process FASTQC {
    tag "${meta.id}"
    label 'process_low'
    ext tool: 'fastqc'

    input:
    tuple val(meta), path(reads, stageAs: 'raw?/*', arity: '1..2')

    output:
    path '*_fastqc.zip', emit: log
    path 'versions.yml', emit: versions

    script:
    def raw = linkedReads(meta.id, reads)
    """
    ${raw.link}
    export JAVA_TOOL_OPTIONS=-XX:ActiveProcessorCount=${task.cpus}
    fastqc --quiet --threads ${task.cpus} --dir . ${task.ext.args ?: ''} ${raw.names.join(' ')}
    echo "fastqc: '\$(fastqc --version | sed 's/.* v//')'" > versions.yml
    """

    stub:
    """
    touch ${meta.id}_fastqc.zip versions.yml
    """
}
