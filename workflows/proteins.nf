// Homology and embeddings, in shards.

include { code; stash } from './support'
include { HOMOLOGY } from '../modules/homology'
include { FETCH_ESM } from '../modules/fetch_esm'
include { EMBED } from '../modules/embed'

workflow PROTEINS {
    take:
    run
    given

    main:
    folder = given.model ? given.model[0].resolve('_esm') : given.embeddings ? file(given.embeddings, glob: false) : null
    model = channel.empty()
    if (folder?.isDirectory()) {
        model = channel.value(folder)
    }
    else if (given.embeddings) {
        model = FETCH_ESM(code('fetch-esm'), run.map { _run -> given.embeddings }).model
    }
    embeds = given.embeddings || folder?.isDirectory()
    // In one operator, since the two may have equal shards.
    sharded = run.map { r -> [aligned: r.references ? shards(r.proteins, 2000000) : [], embedded: embeds ? shards(r.proteins, 800000) : []] }
    HOMOLOGY(code('homology'), sharded.flatMap { s -> s.aligned }, run.filter { r -> r.references }.map { r -> r.references })
    EMBED(code('embed'), sharded.flatMap { s -> s.embedded }, model)

    hits = HOMOLOGY.out.hits.toSortedList()
    vectors = EMBED.out.vectors.toSortedList()
    esm = model.toList()
    versions = EMBED.out.versions

    emit:
    hits
    vectors
    esm
    versions
}

// Of about so many residues each. The check writes each protein on two lines.
def shards(proteins, residues) {
    def lines = proteins.readLines()
    def count = 1 + proteins.size().intdiv(residues)
    def size = 1 + lines.size().intdiv(2 * count) as int
    return lines.collate(2 * size).collect { own -> stash('proteins.faa', (own.join('\n') + '\n').bytes) }
}
