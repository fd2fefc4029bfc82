// What keeps -resume exact. Nextflow knows a file by its path and time, so we give files paths made from their content.

// A file in the work folder with this content. Equal content reruns nothing.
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

// The first copy stays. A second would change the file's time, and -resume would repeat the tasks that read it.
def stored(name, digest, write) {
    def target = workflow.workDir.resolve("by-content/${digest.encodeHex().toString().take(32)}/${name}")
    if (target.exists()) {
        return target
    }
    target.parent.mkdirs()
    // A bucket cannot rename, and shows no object until it is whole.
    if (target.fileSystem != java.nio.file.FileSystems.getDefault()) {
        write.call(target)
        return target
    }
    def partial = target.resolveSibling("${java.util.UUID.randomUUID()}.partial")
    write.call(partial)
    try {
        java.nio.file.Files.move(partial, target)
    }
    catch (java.nio.file.FileAlreadyExistsException _storedMeanwhile) {
        partial.delete()
    }
    return target
}

// A zip of the Python code of a command's stage, as conf/stages.yaml lists it. An edit reruns only the stages that have it.
def code(command) {
    def listed = new org.yaml.snakeyaml.Yaml().load(workflow.projectDir.resolve('conf/stages.yaml').getText('UTF-8'))
    def stage = listed.stages.values().find { one -> command in one.commands }
    def checkout = workflow.projectDir.resolve('python/stressrank')
    // A wheel carries the pipeline inside the package.
    def root = checkout.exists() ? checkout : workflow.projectDir.parent

    def names = listed.every_stage + stage.code.flatten() + ["cli/${command.tr('-', '_')}.py"]
    def contents = names
        .collectMany { name -> sourceFiles(root.resolve(name.toString())) }
        .collectEntries { path -> ["stressrank/${root.relativize(path)}".toString(), path.bytes] }
    return stash('code.zip', zipped(emptyPackages(contents.keySet()) + contents))
}

def sourceFiles(path) {
    if (!path.isDirectory()) {
        return [path]
    }
    return path.list().toList()
        .findAll { name -> name != '__pycache__' }
        .collectMany { name -> sourceFiles(path.resolve(name)) }
}

// An empty __init__.py for every folder above these modules. The package's real one has the version.
def emptyPackages(names) {
    def folders = names.findAll { name -> name.endsWith('.py') }.collectMany { name ->
        def parts = name.tokenize('/')
        (1..<parts.size()).collect { depth -> parts.take(depth).join('/') }
    }
    return folders.collectEntries { folder -> [folder + '/__init__.py', ''.bytes] }
}

// The same contents always give the same bytes.
def zipped(contents) {
    def buffer = new java.io.ByteArrayOutputStream()
    def zip = new java.util.zip.ZipOutputStream(buffer)
    zip.setLevel(java.util.zip.Deflater.BEST_SPEED)
    contents.keySet().toSorted().each { name ->
        def entry = new java.util.zip.ZipEntry(name)
        entry.setTimeLocal(java.time.LocalDateTime.of(2000, 1, 1, 0, 0))
        zip.putNextEntry(entry)
        zip.write(contents[name])
    }
    zip.close()
    return buffer.toByteArray()
}
