// Helpers that keep -resume exact and users' text out of the shell's reach.

// A file in the work folder whose path depends only on its content, so equal content reruns nothing.
// Two threads must not store the same file: the second would change its time, and -resume would repeat its task.
def stash(name, bytes) {
    def digest = java.security.MessageDigest.getInstance('SHA-256').digest(bytes)
    return stored(name, digest) { partial -> partial.bytes = bytes }
}

// The same for a file, which may be too large to hold.
def byContent(path) {
    def digest = java.security.MessageDigest.getInstance('SHA-256')
    path.eachByte(1000000) { block, length -> digest.update(block, 0, length) }
    return stored(path.name, digest.digest()) { partial -> path.copyTo(partial) }
}

def stored(name, digest, write) {
    def target = workflow.workDir.resolve("by-content/${digest.encodeHex().toString().take(32)}/${name}")
    if (!target.exists()) {
        target.parent.mkdirs()
        def partial = target.resolveSibling("${java.util.UUID.randomUUID()}.partial")
        write.call(partial)
        partial.moveTo(target)
    }
    return target
}

// One of the YAML files under assets/, by name, or else the user's own.
def ownOrGiven(kind, name) {
    def ours = workflow.projectDir.resolve("assets/${kind}s/${name}.yaml")
    def path = ours.exists() ? ours : file(name, glob: false)
    if (!path.exists() || path.isDirectory()) {
        def names = files("${workflow.projectDir}/assets/${kind}s/*.yaml").collect { known -> known.baseName }
        error("--${kind} is ${names.sort().join(', ')} or a YAML file. There is no such file as ${path}.")
    }
    return path
}

def readJson(path) {
    return new groovy.json.JsonSlurperClassic().parseText(path.getText('UTF-8'))
}

// A zip of the Python modules that one `stressrank` command imports. Editing a module reruns only its users.
def code(command) {
    def checkout = file("${workflow.projectDir}/python", glob: false)
    def root = checkout.exists() ? checkout : workflow.projectDir.parent.parent
    def sources = withImports(root, ['stressrank.__main__', "stressrank.cli.${command.tr('-', '_')}".toString()], [])
    def templates = sources
        .findAll { source -> source.name == '__init__.py' }
        .collectMany { source -> files("${source.parent}/templates/*") }
    def buffer = new java.io.ByteArrayOutputStream()
    def zip = new java.util.zip.ZipOutputStream(buffer)
    (sources + templates).toSorted().each { source ->
        def entry = new java.util.zip.ZipEntry(root.relativize(source).toString())
        entry.setTimeLocal(java.time.LocalDateTime.of(2000, 1, 1, 0, 0))
        zip.putNextEntry(entry)
        zip.write(source.bytes)
    }
    zip.close()
    return stash('code.zip', buffer.toByteArray())
}

def withImports(root, modules, found) {
    def added = modules
        .collectMany { module ->
            def parts = module.tokenize('.')
            (1..parts.size()).collect { depth -> parts.take(depth).join('/') }.collectMany { name -> [name + '/__init__.py', name + '.py'] }
        }
        .unique()
        .collect { name -> root.resolve(name) }
        .findAll { source -> source.exists() && !found.contains(source) }
    def imported = added.collectMany { source ->
        (source.getText('UTF-8') =~ /(?m)^ *from (stressrank[\w.]*) import (\w*)/).collect { match -> "${match[1]}.${match[2]}".toString() }
    }
    return added ? withImports(root, imported, found + added) : found
}

def quote(value) {
    return "'" + value.toString().replace("'", "'\\''") + "'"
}

// `--name=value` for each value, and nothing where there is none.
def option(name, values) {
    def listed = values instanceof Collection ? values : [values]
    return listed.findAll { value -> value != null }.collect { value -> quote("--${name}=${value}") }.join(' ')
}

// Files under the names of their parameters, as a list of names and a list of files for a process to stage.
def namedFiles(filesByName) {
    def pairs = filesByName.collectMany { name, paths -> paths.collect { path -> [name, path] } }
    return [pairs.collect { pair -> pair[0] }, pairs.collect { pair -> pair[1] }]
}

def fileOptions(names, staged) {
    def paths = staged instanceof Collection ? staged : [staged]
    return names.withIndex().collect { name, i -> option(name, paths[i]) }.join(' ')
}

def options(valuesByName) {
    return valuesByName.collect { name, value -> option(name, value) }.findAll().join(' ')
}

// For error(), which must be called in an operator's own closure: from a function there, its text is lost.
def bulleted(heading, problems) {
    return "${heading}\n" + problems.collect { problem -> '  - ' + problem.toString().replace('\n', '\n      ') }.join('\n')
}

// Shell lines that link a run's files as <id>_1.fastq[.gz] and so on, since tools go by names, and those names.
def linkedReads(id, reads) {
    def names = reads.withIndex().collect { read, i -> "${id}_${i + 1}.fastq${read.name.toLowerCase().endsWith('.gz') ? '.gz' : ''}" }
    return [link: names.withIndex().collect { name, i -> "ln -s ${quote(reads[i])} ${name}" }.join('; '), names: names]
}

// Shell lines that link the one HISAT2 index in the folder `index` as `genome`, whatever its files are called.
def linkedIndex() {
    return '''
        shopt -s nullglob
        first=(index/*.1.ht2 index/*.1.ht2l)
        if (( ${#first[@]} != 1 )); then
            echo "--hisat2_index must be a folder with one index (.ht2 or .ht2l files); it has ${#first[@]}." >&2
            exit 1
        fi
        for part in "${first[0]%.1.ht2*}".[1-8].ht2*; do ln -s "$part" "genome${part#"${first[0]%.1.ht2*}"}"; done
    '''
}
