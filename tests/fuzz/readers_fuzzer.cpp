// Any bytes must be refused with an InputError, or be read as something that survives being written
// and read again.
#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "apps/mriq/arrays.hpp"
#include "apps/mriq/parboil.hpp"
#include "polytrig/error.hpp"
#include "support/numpy/npy.hpp"

namespace {

namespace mriq = polytrig::apps::mriq;
namespace numpy = polytrig::numpy;

void require(bool holds) {
  if (!holds) std::abort();
}

void read_as_npy(const std::string& file) {
  const numpy::Array array = numpy::parse_npy(file);
  const numpy::Array again = numpy::parse_npy(npy_bytes(array));
  require(again.bytes == array.bytes && again.shape == array.shape);
  for (const numpy::Element& element : numpy::all_elements()) {
    require(convert(array, element).size() == array.size());
  }
}

void read_as_npz_input(const std::string& file) {
  const mriq::Input input = mriq::input_from_arrays(numpy::parse_npz(file));
  require(input_hash(mriq::input_from_arrays(numpy::parse_npz(input_npz(input)))) ==
          input_hash(input));
}

void read_as_npz_output(const std::string& file) {
  const mriq::Output output = mriq::output_from_arrays(numpy::parse_npz(file));
  require(output.re.size() == output.im.size());
}

void read_as_parboil_input(const std::string& file) {
  std::istringstream stream(file);
  const mriq::Input input = mriq::read_parboil_input(stream, file.size());
  require(file.size() == 4 * (2 + 5 * input.phi_im.size() + 3 * input.z.size()));
}

void read_as_parboil_output(const std::string& file) {
  std::istringstream stream(file);
  require(file.size() == 4 + 8 * mriq::read_parboil_output(stream, file.size()).im.size());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string file(reinterpret_cast<const char*>(data), size);
  for (const auto read : {read_as_npy, read_as_npz_input, read_as_npz_output, read_as_parboil_input,
                          read_as_parboil_output}) {
    try {
      read(file);
    } catch (const polytrig::InputError& error) {
      require(*error.what() != '\0');
    }
  }
  return 0;
}
