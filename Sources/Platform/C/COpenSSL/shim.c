#include "shim.h"

EVP_MAC_CTX *thread_hmac_sha256(void) {
  static _Thread_local EVP_MAC_CTX *context;
  if (context == NULL) {
    EVP_MAC *hmac = EVP_MAC_fetch(NULL, "HMAC", NULL);
    OSSL_PARAM digest[] = {OSSL_PARAM_utf8_string(OSSL_MAC_PARAM_DIGEST, "SHA256", 6), OSSL_PARAM_END};
    context = EVP_MAC_CTX_new(hmac);
    if (!EVP_MAC_CTX_set_params(context, digest)) abort();
    EVP_MAC_free(hmac);
  }
  return context;
}

EVP_CIPHER_CTX *thread_aes256_gcm(void) {
  static _Thread_local EVP_CIPHER_CTX *context;
  if (context == NULL) {
    context = EVP_CIPHER_CTX_new();
    EVP_CIPHER *cipher = EVP_CIPHER_fetch(NULL, "AES-256-GCM", NULL);
    if (!EVP_CipherInit_ex2(context, cipher, NULL, NULL, 1, NULL)) abort();
    EVP_CIPHER_free(cipher);
  }
  return context;
}
