process CDHIT {
    tag "${meta.id}"
    label 'process_single'
    ext tool: 'cdhit'

    input:
    tuple val(meta), path(proteins)
    val identity

    output:
    tuple val(meta), path('*.clusters.tsv'), emit: clusters
    path 'versions.yml', emit: versions

    script:
    // The word length must suit the identity, and -d 0 keeps names whole.
    def word = identity >= 0.7 ? 5 : identity >= 0.6 ? 4 : identity >= 0.5 ? 3 : 2
    """
    cd-hit -i ${proteins} -o kept -c ${identity} -n ${word} -d 0 -M 0 -T ${task.cpus} ${task.ext.args ?: ''} > log
    awk -v OFS='\\t' 'BEGIN { print "gene", "cluster", "representative" }
        /^>/ { cluster = \$2; next }
        { gsub(/[>.]/, "", \$3); print \$3, cluster, (\$4 == "*") }' kept.clstr > ${meta.id}.clusters.tsv
    echo "cd-hit: '\$(sed -n 's/.*CD-HIT, V\\([0-9.]*\\).*/\\1/p' log)'" > versions.yml
    """

    stub:
    """
    touch ${meta.id}.clusters.tsv versions.yml
    """
}
