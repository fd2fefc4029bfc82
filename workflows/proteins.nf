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
    withKnown = run.filter { r -> r.references }
    HOMOLOGY(code('homology'), withKnown.flatMap { r -> shards(r.proteins, 2000000) }, withKnown.map { r -> r.references })

    folder = given.model ? given.model[0].resolve('_esm') : given.embeddings ? file(given.embeddings, glob: false) : null
    model = channel.empty()
    if (folder?.isDirectory()) {
        model = channel.value(folder)
    }
    else if (given.embeddings) {
        model = FETCH_ESM(code('fetch-esm'), run.map { _run -> given.embeddings }).model
    }
    EMBED(code('embed'), run.flatMap { r -> shards(r.proteins, 800000) }, model)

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
// The names differ by size: two threads storing one file would change its time, and -resume would repeat its task.
def shards(proteins, residues) {
    def lines = proteins.readLines()
    def count = 1 + proteins.size().intdiv(residues)
    def size = 1 + lines.size().intdiv(2 * count) as int
    return lines.collate(2 * size).collect { own -> stash("up_to_${residues}.faa", (own.join('\n') + '\n').bytes) }
}
