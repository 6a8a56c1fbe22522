#include <brine.h>

#include <stdio.h>
#include <stdlib.h>

int main(void) {
  brine_error* error = NULL;
  brine_document* document = NULL;
  brine_value order, found;
  brine_string customer;

  if (brine_load_file("order.pkl", NULL, &document, &error)) goto done;
  if (brine_document_root(document, &order, &error)) goto done;
  if (brine_attr(order, brine_str("customer"), &found, &error)) goto done;
  if (brine_as_str(found, &customer, &error)) goto done;
  printf("An order from %.*s\n", (int)customer.size, customer.data);

done:
  if (error) fprintf(stderr, "%s\n", error->what);
  const int exit_code = error ? EXIT_FAILURE : EXIT_SUCCESS;
  brine_document_free(document);
  brine_error_free(error);
  return exit_code;
}
