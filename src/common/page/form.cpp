#include "common/page/form.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "common/io/files.hpp"
#include "embedded/figures_js.hpp"
#include "embedded/report_css.hpp"

namespace tessarun::page {

void write_filled(const std::filesystem::path& path, std::string_view form, const Fields& fields) {
  OutputFile file(path);
  for (auto open = form.find("{{"); open != std::string_view::npos; open = form.find("{{")) {
    const std::size_t close = form.find("}}", open);
    file.write(form.substr(0, open));
    file.write(fields.at(form.substr(open + 2, close - open - 2)));
    form.remove_prefix(close + 2);
  }
  file.write(form);
  file.commit();
}

std::string script_text(const Json& json) {
  return boost::replace_all_copy(json.text(), "<", "\\u003c");
}

std::string base64_of(std::string_view bytes) {
  using boost::archive::iterators::base64_from_binary;
  using Encoder = base64_from_binary<boost::archive::iterators::transform_width<const char*, 6, 8>>;
  std::string text{Encoder(bytes.begin()), Encoder(bytes.end())};
  text.resize((text.size() + 3) / 4 * 4, '=');
  return text;
}

std::string_view figures_script() { return embedded::figures_js; }

std::string_view report_style() { return embedded::report_css; }

}  // namespace tessarun::page
