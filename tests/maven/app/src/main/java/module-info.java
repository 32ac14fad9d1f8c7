/** Opens and exports nothing, as most applications do. */
module example.app {
    requires aparapi;
    requires io.merapi;
}
