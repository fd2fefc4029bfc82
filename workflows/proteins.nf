// Homology and embeddings in shards, their layers, the genes' families, and motifs.

include { code; namedFiles; stash } from './support'
include { HOMOLOGY } from '../modules/homology'
include { FETCH_ESM } from '../modules/fetch_esm'
include { EMBED } from '../modules/embed'
include { MOTIFS } from '../modules/motifs'
include { LAYER as PROTEINS_LAYER; LAYER as EMBEDDINGS_LAYER } from '../modules/layer'

workflow PROTEINS {
    take:
    run
    given

    main:
    withProteins = run.filter { r -> r.proteins }
    withKnown = run.filter { r -> r.references }
    genes = withProteins.map { r -> r.genes }
    references = withKnown.map { r -> r.references }

    HOMOLOGY(code('homology'), withKnown.flatMap { r -> shards(r.proteins, 5000) }, references)
    PROTEINS_LAYER(
        code('proteins-layer'),
        'proteins-layer',
        genes,
        withProteins
            .combine(HOMOLOGY.out.hits.toSortedList().map { hits -> [hits] })
            .map { r, hits -> namedFiles([proteins: [r.proteins], references: r.references ? [r.references] : [], hits: hits]) + [''] },
    )

    model = channel.empty()
    if (given.embeddings) {
        folder = file(given.embeddings, glob: false)
        model = folder.isDirectory() ? channel.value(folder) : FETCH_ESM(code('fetch-esm'), withProteins.map { _run -> given.embeddings }).model
    }
    EMBED(code('embed'), withProteins.flatMap { r -> shards(r.proteins, 2000) }, model)
    EMBEDDINGS_LAYER(code('embeddings-layer'), 'embeddings-layer', genes, EMBED.out.vectors.collect(sort: true).map { parts -> namedFiles([shard: parts]) + [''] })

    // The user's families, or else those from homology, or else none.
    chosen = run
        .flatMap { r -> r.families ? [r.families] : [] }
        .concat(PROTEINS_LAYER.out.layer.map { layer -> layer.resolve('families.tsv') }.filter { path -> path.exists() })
        .take(1)
        .toList()
    MOTIFS(code('motifs'), references, withKnown.map { r -> r.labels }, chosen)

    emit:
    layers = PROTEINS_LAYER.out.layer.mix(EMBEDDINGS_LAYER.out.layer)
    families = chosen
    tables = MOTIFS.out.tables.flatten()
    versions = EMBED.out.versions
}

// The check writes each protein on two lines.
def shards(proteins, size) {
    return proteins.readLines().collate(2 * size).collect { lines -> stash('shard.faa', (lines.join('\n') + '\n').bytes) }
}
