// One layer per kind of evidence that was given, and the gene table that shows them all.

include { code; namedFiles; options } from './support'
include { LAYER as GENOMIC_LAYER; LAYER as TERMS_LAYER; LAYER as INTERACTIONS_LAYER; LAYER as EXPRESSION_LAYER; LAYER as COEXPRESSION_LAYER; LAYER as PROTEINS_LAYER; LAYER as EMBEDDINGS_LAYER } from '../modules/layer'
include { GENE_TABLE } from '../modules/gene_table'

workflow LAYERS {
    take:
    run
    transcriptome
    hits
    vectors

    main:
    genes = run.map { r -> r.genes }
    withTables = run.combine(transcriptome.toSortedList { a, b -> a.name <=> b.name }.map { paths -> [paths] })

    GENOMIC_LAYER(code('genomic-layer'), 'genomic-layer', genes, run.flatMap { r -> job(r, r.given.subMap(['features']), r.given.subMap(['drop_features'])) })
    TERMS_LAYER(code('terms-layer'), 'terms-layer', genes, run.flatMap { r -> job(r, r.given.subMap(['terms']), [:]) })
    INTERACTIONS_LAYER(code('interactions-layer'), 'interactions-layer', genes, run.flatMap { r -> job(r, r.given.subMap(['ppi', 'ppi_aliases']), r.plan.protocol.interactions) })
    EXPRESSION_LAYER(
        code('expression-layer'),
        'expression-layer',
        genes,
        withTables.flatMap { r, paths -> job(r, [response: named(paths, /de_.*/), interaction: named(paths, /interaction.*/), de_table: r.given.de_table], [extended: r.plan.protocol.expression.extended_features]) },
    )
    COEXPRESSION_LAYER(
        code('coexpression-layer'),
        'coexpression-layer',
        genes,
        withTables.flatMap { r, paths -> job(r, [modules: named(paths, /modules_.*/)], [:]) },
    )
    PROTEINS_LAYER(
        code('proteins-layer'),
        'proteins-layer',
        genes,
        run.combine(hits.map { paths -> [paths] }).flatMap { r, paths -> r.proteins ? [namedFiles([proteins: [r.proteins], references: paths ? [r.references] : [], hits: paths]) + ['']] : [] },
    )
    EMBEDDINGS_LAYER(code('embeddings-layer'), 'embeddings-layer', genes, vectors.flatMap { paths -> paths ? [namedFiles([shard: paths]) + ['']] : [] })

    made = GENOMIC_LAYER.out.layer.mix(TERMS_LAYER.out.layer, INTERACTIONS_LAYER.out.layer, EXPRESSION_LAYER.out.layer, COEXPRESSION_LAYER.out.layer, PROTEINS_LAYER.out.layer, EMBEDDINGS_LAYER.out.layer)
    layers = made.collect(sort: true)
    GENE_TABLE(code('gene-table'), run.map { r -> r.gene_ids }, layers)

    // The user's families, or else those from homology, or else none.
    families = run
        .flatMap { r -> r.families ? [r.families] : [] }
        .concat(PROTEINS_LAYER.out.layer.map { layer -> layer.resolve('families.tsv') }.filter { path -> path.exists() })
        .take(1)
        .toList()
    findings = made.map { layer -> layer.resolve('findings.json') }
    tables = GENE_TABLE.out.tables.flatten().filter { path -> path.name == 'columns.tsv' }

    emit:
    layers
    families
    findings
    tables
}

// The layer's one task, or none where it has no files.
def job(run, filesByName, settings) {
    return filesByName.values().any() ? [namedFiles(filesByName + run.given.subMap(['id_map'])) + [options(settings)]] : []
}

def named(paths, pattern) {
    return paths.findAll { path -> path.name ==~ pattern }
}
