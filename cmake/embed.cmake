# Writes the bytes of the file INPUT to the C source OUTPUT, as a string called NAME.
file(READ "${INPUT}" digits HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${digits}")
file(WRITE "${OUTPUT}" "const char ${NAME}[] = {${bytes} 0};\n")
