// What the Swift SDK uses on Linux in place of Apple's frameworks.
#include <curl/curl.h>
#include <sodium.h>

// Swift cannot call a variadic C function.

static inline CURLcode vitakyc_set_number(CURL *handle, CURLoption option, long value) {
  return curl_easy_setopt(handle, option, value);
}

static inline CURLcode vitakyc_set_pointer(CURL *handle, CURLoption option, const void *value) {
  return curl_easy_setopt(handle, option, value);
}

static inline CURLcode vitakyc_set_writer(CURL *handle, CURLoption option, curl_write_callback writer) {
  return curl_easy_setopt(handle, option, writer);
}

static inline CURLcode vitakyc_set_progress(CURL *handle, curl_xferinfo_callback progress) {
  return curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, progress);
}

static inline long vitakyc_status(CURL *handle) {
  long status = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  return status;
}
