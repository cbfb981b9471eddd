# Script: writes OUTPUT, a C++ file that holds FILES as raw strings, by their paths from ROOT.
set(entries "")
foreach(file IN LISTS FILES)
  file(READ "${file}" text)
  file(RELATIVE_PATH path "${ROOT}" "${file}")
  string(APPEND entries "      {\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"support/embedded.hpp\"

namespace polytrig::${NAME} {
const SourceFiles& embedded_files() {
  static const SourceFiles files = {
${entries}  };
  return files;
}
}  // namespace polytrig::${NAME}
")
