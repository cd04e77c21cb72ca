// Sphinx fetches each page that it finds, to quote from it. A page on a disk may not fetch, so there it lists titles.
/* global DOCUMENTATION_OPTIONS, location */
DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol !== "file:";
