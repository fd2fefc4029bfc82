include { linkedReads } from '../workflows/support'

process FASTP {
    tag "${meta.id}"
    label 'process_medium'
    ext tool: 'fastp'

    input:
    tuple val(meta), path(reads, stageAs: 'raw?/*', arity: '1..2')

    output:
    tuple val(meta), path('trimmed/*.fastq.gz', arity: '1..2'), emit: reads
    path '*.fastp.json', emit: log
    path 'versions.yml', emit: versions

    script:
    def raw = linkedReads(meta.id, reads)
    def mate = reads.size() == 2 ? "--in2 ${raw.names[1]} --out2 trimmed/${meta.id}_2.fastq.gz" : ''
    """
    ${raw.link}
    mkdir trimmed
    # It only saves time, and fastp before 0.22 lacks it.
    quick=\$({ fastp --help 2>&1 || true; } | grep -o -e --dont_eval_duplication | sort -u || true)
    fastp --in1 ${raw.names[0]} --out1 trimmed/${meta.id}_1.fastq.gz ${mate} \$quick \\
        --thread ${task.cpus} --json ${meta.id}.fastp.json --html /dev/null ${task.ext.args ?: ''}
    echo "fastp: '\$(fastp --version 2>&1 | sed 's/.* //')'" > versions.yml
    """

    stub:
    """
    mkdir trimmed
    touch trimmed/${meta.id}_{1..${reads.size()}}.fastq.gz ${meta.id}.fastp.json versions.yml
    """
}
